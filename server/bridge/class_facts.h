#pragma once

#include <jni.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "loaders/delegation/explain.h"

// What the JVM knows of a class that it has loaded. None of this runs an app's code, and any thread
// may ask.
namespace cattery::bridge {

// The generation that a loader belongs to, be it the WebappClassLoader or one beneath that.
struct LoaderOwner {
  std::string app;
  int generation = 0;
  std::int64_t loader_id = 0;  // Of the WebappClassLoader.
  bool is_beneath = false;
};

// `loader` may be null.
std::optional<LoaderOwner> owner_of_loader(JNIEnv* env, jobject loader);
std::optional<LoaderOwner> owner_of_class(JNIEnv* env, jclass type);

// As Class.getName().
std::string name_of_class(JNIEnv* env, jclass type);
delegation::Place place_of_class(JNIEnv* env, jclass type);

// Visits each class that an app's loader, or one beneath it, has defined. Not the arrays.
void each_app_class(JNIEnv* env, const std::function<void(jclass, const LoaderOwner&)>& visit);

// How many classes `loader` itself has defined. Not the arrays, nor the hidden ones of lambdas.
std::size_t count_defined_by(JNIEnv* env, jobject loader);

// The names of the classes that the JDK's loaders have read from files.
std::vector<std::string> system_classes(JNIEnv* env);

// "jrt:/java.sql" or "/opt/agent.jar", for the URL of the file `path` in there.
std::string source_of_url(std::string_view url, std::string_view path);

}  // namespace cattery::bridge
