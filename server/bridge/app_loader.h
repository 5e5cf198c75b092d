#pragma once

#include <jni.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "server/config/config.h"
#include "server/core/references.h"

namespace cattery::classpath {
class ClassPathIndex;
}

namespace cattery::bridge {

// The loaders that last as long as the process: common, container, and the shared ones.
// Any thread may use it.
class LoaderTree {
 public:
  // What the JVM must be started with. `lib` holds boot.jar, container.jar and common/.
  static std::vector<std::string> jvm_options(const std::filesystem::path& lib);

  // Binds the loaders' native methods. `shared` is the default for all apps.
  LoaderTree(JNIEnv* env, const std::filesystem::path& lib,
             const std::vector<std::filesystem::path>& shared);
  ~LoaderTree();

  // The loader of our own Java classes.
  jobject container() const;

  // The loader of the shared libraries that apps have by default.
  jobject shared() const;

  // The runtime's feature version, such as 17: what an app's index is built for.
  int java_version() const;

  // The class paths above an app with these settings, nearest first: its shared list, then common.
  // They last as long as the tree. A list is read when it is first asked for, which throws
  // std::runtime_error if one of its jars is damaged.
  std::vector<const classpath::ClassPathIndex*> parents(JNIEnv* env,
                                                        const config::Loader& settings);

 private:
  friend class AppLoader;
  struct State;
  std::unique_ptr<State> state_;
};

// The WebappClassLoader of one generation, with the app's logging tree.
class AppLoader {
 public:
  // Runs none of the app's code. Throws std::runtime_error, as does start().
  AppLoader(JNIEnv* env, LoaderTree& tree, const std::string& app, int generation,
            std::shared_ptr<const classpath::ClassPathIndex> index, const config::Loader& settings);

  // Closes the loader and lets go of it: it loads nothing more, its archives and log handlers are
  // closed, and nothing of ours pins it.
  ~AppLoader();

  jobject get() const;

  // Sets up the app's logging and runs its JDBC drivers' initialisers, so it may take long.
  void start(JNIEnv* env);

  // What the app's author should know about its class path, a sentence or two each.
  const std::vector<std::string>& warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cattery::bridge
