#pragma once

#include <jni.h>

#include "server/config/naming.h"

// The JNDI objects that all apps share. `container` is the loader of our Java classes.
namespace cattery::bridge {

// Makes them with the classes of `shared`. Throws std::runtime_error.
void start_shared_naming(JNIEnv* env, jobject container, jobject shared,
                         const config::Naming& naming);
void stop_shared_naming(JNIEnv* env, jobject container);

}  // namespace cattery::bridge
