#pragma once

#include <jni.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "loaders/delegation/loader.h"

// The native methods of the classes in boot.jar, and the table of the loaders that they work on.
namespace cattery::bridge {

class SystemPath;

// Once, before any other of these.
void bind_loader_natives(JNIEnv* env);

int runtime_java_version();
const SystemPath& system_path();

enum class Side { server, app };  // Only the server's side sees the classes of boot.jar.

// Returns the id to give to the loader's Java shell.
std::int64_t open_loader(std::shared_ptr<const delegation::Loader> loader, Side side);

// Null once it is closed.
std::shared_ptr<const delegation::Loader> logic_of_loader(std::int64_t id);

// Every loader that is open, with the entries that it has defined classes from.
struct Definitions {
  std::shared_ptr<const delegation::Loader> loader;
  std::vector<const classpath::ResourceEntry*> entries;
};
std::vector<Definitions> all_definitions();

// The source that the loader has defined this class from, or "" if it has not. Nothing once the
// loader is closed.
std::optional<std::string> source_of_defined(JNIEnv* env, std::int64_t id, std::string_view name);

// From now on the shell finds only the JDK's classes and those that it has loaded. A call that is
// under way ends as it began.
void close_loader(std::int64_t id);

}  // namespace cattery::bridge
