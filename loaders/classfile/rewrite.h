#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

// Changes a class file through its constant pool. No constant changes its index, so code, stack
// maps and attributes of any version stay valid.
namespace cattery::classfile {

// The class is well formed, but would not be after the change.
class Unfit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Calls of `owner`'s method `from` go to its method `to`, which has the same descriptor.
struct Redirect {
  std::string_view owner;  // An internal name, as it is after the renaming.
  std::string_view from;
  std::string_view to;
};

// The new form of a name, descriptor, signature or string, or nothing to keep it. Both are in
// modified UTF-8.
using Rename = std::function<std::optional<std::string>(std::string_view text)>;

// Nothing if nothing changes. A switch on strings follows its renamed cases. Throws FormatError
// and Unfit.
std::optional<std::string> rewrite(std::string_view bytes, const Rename& rename,
                                   std::span<const Redirect> redirects = {});

}  // namespace cattery::classfile
