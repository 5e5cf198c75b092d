#pragma once

#include <jni.h>

#include <atomic>
#include <functional>
#include <string>

#include "loaders/delegation/loader.h"

// The loaders' side of ClassTrace.
namespace cattery::bridge {

inline std::atomic<bool> any_class_trace = false;

inline bool is_tracing() { return any_class_trace.load(std::memory_order_relaxed); }

// Runs `search`, which `loader` makes for `name`, and tells its app's traces what came of it.
delegation::Answer trace_search(JNIEnv* env, jobject loader, const std::string& name,
                                const std::function<delegation::Answer()>& search);

}  // namespace cattery::bridge
