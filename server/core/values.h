#pragma once

#include <jni.h>

#include <boost/json/fwd.hpp>
#include <string>
#include <string_view>

#include "server/core/references.h"

// Values from one language in the other. Each throws JavaError if the JVM is out of memory.
namespace cattery::core {

// C++ text is real UTF-8, not JNI's variant. Bytes that are not UTF-8 are dropped; null is "".
Local<jstring> to_java_string(JNIEnv* env, std::string_view text);
std::string from_java_string(JNIEnv* env, jstring text);

Local<jbyteArray> to_java_bytes(JNIEnv* env, std::string_view bytes);
std::string from_java_bytes(JNIEnv* env, jbyteArray bytes);

// Trees, for whatever is not on a request's hot path. In Java an object is a Map<String, Object>
// that keeps its order, an array a List<Object>, and the rest String, Long, Double, Boolean or
// null. From Java, any Map, Collection or integral Number will do.
Local<jobject> to_java_tree(JNIEnv* env, const boost::json::value& value);
boost::json::value from_java_tree(JNIEnv* env, jobject object);

}  // namespace cattery::core
