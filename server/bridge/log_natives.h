#pragma once

#include <jni.h>

// The ways from Java into the server's log.
namespace cattery::bridge {

// Binds the methods of cattery.loader.ServerLog.
void bind_log_natives(JNIEnv* env);
// Leads System.out and System.err there.
void capture_output(JNIEnv* env);

}  // namespace cattery::bridge
