#pragma once

#include <map>
#include <string>

namespace cattery::core {
struct LoaderHandle;
}

namespace cattery::bridge {

// Class files, by their classes' names such as "com.shop.Cart".
using ClassFiles = std::map<std::string, std::string>;

// Gives the methods of an app's classes new bodies, in one step: all of them, or none if this
// throws std::runtime_error. A class that is not loaded yet is loaded for it, but not initialised.
// The app's transformers run on this thread.
void hot_swap(const core::LoaderHandle& app, const ClassFiles& classes);

}  // namespace cattery::bridge
