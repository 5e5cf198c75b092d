#include "server/bridge/app_loader.h"

#include <map>
#include <mutex>

#include "loaders/delegation/loader.h"
#include "server/bridge/jdbc_drivers.h"
#include "server/bridge/loader_java.h"
#include "server/bridge/loader_natives.h"
#include "server/bridge/log_natives.h"
#include "server/core/calls.h"
#include "server/core/values.h"
#include "server/log/log.h"

namespace cattery::bridge {
namespace {

using classpath::ClassPathIndex;
using Locations = std::vector<std::filesystem::path>;
using Sight = delegation::Loader::Sight;

core::Local<jobjectArray> source_urls(JNIEnv* env, const ClassPathIndex& index) {
  std::vector<std::optional<std::string>> urls;
  for (const auto& source : index.sources()) urls.emplace_back(source->url());
  return to_java_strings(env, urls);
}

// The keys under which the JDK may have cached the open jars.
std::vector<std::optional<std::string>> jar_urls(const ClassPathIndex& index) {
  std::vector<std::optional<std::string>> urls;
  for (const auto& source : index.sources()) {
    if (!source->is_jar()) continue;
    urls.emplace_back("jar:" + source->url() + "!/");
    if (source->manifest().is_true("", "Multi-Release")) {
      urls.emplace_back("jar:" + source->url() + "!/#runtime");
    }
  }
  return urls;
}

core::Local<> system_loader(JNIEnv* env) {
  const auto type = core::find_class(env, "java/lang/ClassLoader");
  jmethodID get =
      core::static_method(env, type.get(), "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
  return core::take(env, env->CallStaticObjectMethod(type.get(), get));
}

// A parent-first loader that is never closed.
struct LastingLoader {
  LastingLoader(JNIEnv* env, std::string_view name, const Locations& locations,
                const LastingLoader* parent, Side side) {
    delegation::Policy policy;
    policy.order = delegation::Order::parent_first;
    logic = std::make_shared<delegation::Loader>(
        ClassPathIndex::of_locations(locations, runtime_java_version()), policy,
        parent ? parent->logic : nullptr,
        side == Side::app ? Sight::common_api : Sight::everything);

    const auto type = core::find_class(env, "cattery/loader/IndexedClassLoader");
    jmethodID create =
        core::method(env, type.get(), "<init>",
                     "(JLjava/lang/String;[Ljava/lang/String;Ljava/lang/ClassLoader;)V");
    const auto system = system_loader(env);
    const auto created = core::take(
        env, env->NewObject(type.get(), create, static_cast<jlong>(open_loader(logic, side)),
                            core::to_java_string(env, name).get(),
                            source_urls(env, logic->index()).get(),
                            parent ? parent->shell.get() : system.get()));
    shell = {env, created.get()};
  }

  std::shared_ptr<const delegation::Loader> logic;
  core::Global<> shell;
};

}  // namespace

struct LoaderTree::State {
  State(JNIEnv* env, const std::filesystem::path& lib)
      : common(env, "common", {lib / "common"}, nullptr, Side::server),
        container(env, "container", {lib / "container.jar"}, &common, Side::server) {}

  const LastingLoader& shared(JNIEnv* env, const Locations& locations) {
    Slot& slot = slot_of(locations);
    // Only those who deploy take this lock, so Java cannot come back for it.
    const std::lock_guard lock(slot.mutex);
    if (slot.loader) return *slot.loader;
    slot.loader.emplace(env, "shared", locations, &common, Side::app);
    for (const auto& location : locations) {
      if (std::filesystem::exists(location)) continue;
      log::warning(
          "loader.shared names {}, which does not exist. Create it and restart, or "
          "correct the name.",
          location.string());
    }
    for (const std::string& failure : register_shared_drivers(env, slot.loader->shell.get())) {
      log::warning("Shared libraries: {}", failure);
    }
    return *slot.loader;
  }

  const LastingLoader common;
  const LastingLoader container;
  const LastingLoader* default_shared = nullptr;

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<LastingLoader> loader;
  };

  Slot& slot_of(Locations locations) {
    for (auto& location : locations) location = (location / "").lexically_normal();
    const std::lock_guard lock(mutex_);
    return slots_[locations];
  }

  std::mutex mutex_;
  std::map<Locations, Slot> slots_;
};

std::vector<std::string> LoaderTree::jvm_options(const std::filesystem::path& lib) {
  return {"-Djava.class.path=" + (lib / "boot.jar").string(),
          "-Djava.util.logging.manager=cattery.loader.AppLogManager",
          "-Djava.naming.factory.initial=cattery.loader.JndiFactory",
          "-Djava.naming.factory.url.pkgs=org.apache.naming"};
}

LoaderTree::LoaderTree(JNIEnv* env, const std::filesystem::path& lib, const Locations& shared) {
  bind_loader_natives(env);
  bind_log_natives(env);
  const auto logging = core::find_class(env, "cattery/loader/AppLogManager");
  env->CallStaticVoidMethod(logging.get(),
                            core::static_method(env, logging.get(), "install", "()V"));
  core::check(env);
  state_ = std::make_unique<State>(env, lib);
  state_->default_shared = &state_->shared(env, shared);
}

LoaderTree::~LoaderTree() = default;

jobject LoaderTree::container() const { return state_->container.shell.get(); }

jobject LoaderTree::shared() const { return state_->default_shared->shell.get(); }

int LoaderTree::java_version() const { return runtime_java_version(); }

std::vector<const ClassPathIndex*> LoaderTree::parents(JNIEnv* env,
                                                       const config::Loader& settings) {
  return {&state_->shared(env, settings.shared).logic->index(), &state_->common.logic->index()};
}

struct AppLoader::State {
  State(std::string app, std::shared_ptr<const delegation::Loader> logic)
      : app(std::move(app)), logic(std::move(logic)), id(open_loader(this->logic, Side::app)) {}

  ~State() {
    attempt([this](JNIEnv* env) {
      const ContextLoaderScope scope(env, shell.get());
      env->CallVoidMethod(shell.get(), method(env, "stop", "()V"));
      core::check(env);
    });
    close_loader(id);
    attempt([this](JNIEnv* env) {
      env->CallVoidMethod(shell.get(), method(env, "retire", "([Ljava/lang/String;)V"),
                          to_java_strings(env, jar_urls(logic->index())).get());
      core::check(env);
    });
  }

  static core::Local<jclass> type(JNIEnv* env) {
    return core::find_class(env, "cattery/loader/WebappClassLoader");
  }

  static jmethodID method(JNIEnv* env, const char* name, const char* signature) {
    return core::method(env, type(env).get(), name, signature);
  }

  // A part of closing that fails must not keep the others from running.
  void attempt(const auto& part) noexcept {
    try {
      if (shell) part(core::attach());
    } catch (const std::exception& error) {
      log::warning("{}: while its class loader was closed: {}", app, error.what());
    }
  }

  std::string app;
  std::shared_ptr<const delegation::Loader> logic;
  jlong id;
  core::Global<> shell;
  std::vector<std::string> warnings;
};

AppLoader::AppLoader(JNIEnv* env, LoaderTree& tree, const std::string& app, int generation,
                     std::shared_ptr<const ClassPathIndex> index, const config::Loader& settings) {
  const LastingLoader& shared = tree.state_->shared(env, settings.shared);
  state_ = std::make_unique<State>(
      app, std::make_shared<delegation::Loader>(std::move(index), settings.policy, shared.logic));

  jmethodID create = State::method(
      env, "<init>", "(JLjava/lang/String;I[Ljava/lang/String;Ljava/lang/ClassLoader;)V");
  const auto shell = core::take(
      env, env->NewObject(State::type(env).get(), create, state_->id,
                          core::to_java_string(env, app).get(), static_cast<jint>(generation),
                          source_urls(env, state_->logic->index()).get(), shared.shell.get()));
  state_->shell = {env, shell.get()};
}

void AppLoader::start(JNIEnv* env) {
  const core::Global<>& shell = state_->shell;
  const ContextLoaderScope scope(env, shell.get());
  const auto failures = core::take<jobjectArray>(
      env,
      env->CallObjectMethod(shell.get(), State::method(env, "start", "()[Ljava/lang/String;")));
  for (std::string& failure : from_java_strings(env, failures.get())) {
    state_->warnings.push_back(std::move(failure));
  }
}

AppLoader::~AppLoader() = default;

jobject AppLoader::get() const { return state_->shell.get(); }

const std::vector<std::string>& AppLoader::warnings() const { return state_->warnings; }

}  // namespace cattery::bridge
