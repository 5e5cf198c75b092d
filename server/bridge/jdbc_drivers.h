#pragma once

#include <jni.h>

#include <string>
#include <vector>

namespace cattery::bridge {

// Has the JDBC drivers of a shared loader register themselves, and returns what went wrong.
std::vector<std::string> register_shared_drivers(JNIEnv* env, jobject loader);

}  // namespace cattery::bridge
