#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace cattery::classpath {

// A jar's META-INF/MANIFEST.MF. Attribute names are matched in any case; an absent one is "".
class Manifest {
 public:
  Manifest() = default;
  // Lines that are no attribute are passed over.
  explicit Manifest(std::string_view text);

  std::string_view main(std::string_view attribute) const;
  // From a package's section, such as "com/shop/", or else from the main one.
  std::string_view of(std::string_view section, std::string_view attribute) const;
  bool is_true(std::string_view section, std::string_view attribute) const;

 private:
  using Attributes = std::map<std::string, std::string, std::less<>>;
  Attributes main_;
  std::map<std::string, Attributes, std::less<>> sections_;
};

bool is_signature_file(std::string_view entry_name);

}  // namespace cattery::classpath
