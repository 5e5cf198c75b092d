#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/descriptor/web_app.h"

namespace cattery::classpath {
class ClassPathIndex;
}

namespace cattery::descriptor {

// The value for a ${name} in a descriptor. Without one, the placeholder stays as it is written.
using PropertyLookup = std::function<std::optional<std::string>(const std::string& name)>;

struct Context;

// A descriptor in the server's conf/.
struct ServerFile {
  std::string name;  // For messages, such as "conf/web.xml".
  std::string text;
};

// What lies around an app.
struct Surroundings {
  // The class paths above it, nearest first: the shared lib/, then the server's common jars. Their
  // classes may be the supertypes of its own. The initializers of all but the last run in the app.
  std::vector<const classpath::ClassPathIndex*> parents;
  PropertyLookup property;  // May be empty.
  // Whether the app's policy hides the parents' file at this path, such as "com/shop/Cart.class".
  std::function<bool(std::string_view path)> is_hidden = [](std::string_view) { return false; };
  std::vector<ServerFile> default_web_xmls{};  // At most two; the outermost first.
  std::filesystem::path scan_store{};          // As for scan_all().
};

// Reads all that the app unpacked in `root` declares, without loading a class. `classes` is its
// class path. Throws std::runtime_error, naming the file, the line, the cause and the way out, if a
// declaration is wrong, or with every reason if the app needs what the server does not do.
WebApp assemble(const std::filesystem::path& root, const classpath::ClassPathIndex& classes,
                const Surroundings& surroundings, const Context& context);

}  // namespace cattery::descriptor
