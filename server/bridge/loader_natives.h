#pragma once

#include <jni.h>

#include <cstdint>
#include <memory>

#include "loaders/delegation/loader.h"

// The native methods of the classes in boot.jar, and the table of the loaders that they work on.
namespace cattery::bridge {

// Once, before any other of these.
void bind_loader_natives(JNIEnv* env);

int runtime_java_version();

enum class Side { server, app };  // Only the server's side sees the classes of boot.jar.

// Returns the id to give to the loader's Java shell.
std::int64_t open_loader(std::shared_ptr<const delegation::Loader> loader, Side side);

// From now on the shell finds only the JDK's classes and those that it has loaded. A call that is
// under way ends as it began.
void close_loader(std::int64_t id);

}  // namespace cattery::bridge
