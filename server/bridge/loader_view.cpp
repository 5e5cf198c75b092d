#include "server/bridge/loader_view.h"

#include <algorithm>

#include "server/bridge/class_facts.h"
#include "server/bridge/loader_natives.h"
#include "server/bridge/system_path.h"
#include "server/core/loader_handle.h"
#include "server/core/tool_interface.h"

namespace cattery::bridge {
namespace {

class JvmWitness final : public delegation::Witness {
 public:
  explicit JvmWitness(jobject loader) : loader_(core::Object::share(loader)) {}

  std::optional<delegation::Place> loaded(const std::string& name) const override {
    const core::Object type = loader_.call(
        "findLoadedClass", "(Ljava/lang/String;)Ljava/lang/Class;", core::Object::of_text(name));
    if (!type) return std::nullopt;
    return place_of_class(env_, static_cast<jclass>(type.get()));
  }

  std::vector<std::string> system_class(const std::string& name) const override {
    return sources(delegation::path_of_class(name), name);
  }

  std::vector<std::string> system_resource(const std::string& path) const override {
    return sources(path, "");
  }

 private:
  std::vector<std::string> sources(const std::string& path, const std::string& class_name) const {
    std::vector<std::string> found = system_path().locate(env_, path, class_name);
    for (std::string& url : found) url = source_of_url(url, path);
    return found;
  }

  JNIEnv* env_ = core::attach();
  core::Object loader_;
};

LoadedClass::State state_of_class(jclass type) {
  using State = LoadedClass::State;
  jint status = 0;
  core::require(core::jvmti()->GetClassStatus(type, &status), "GetClassStatus");
  if ((status & JVMTI_CLASS_STATUS_ERROR) != 0) return State::failed;
  if ((status & JVMTI_CLASS_STATUS_INITIALIZED) != 0) return State::initialised;
  return (status & JVMTI_CLASS_STATUS_PREPARED) != 0 ? State::linked : State::loaded;
}

}  // namespace

std::optional<LoaderView> LoaderView::of(std::shared_ptr<const core::LoaderHandle> handle) {
  const auto owner = owner_of_loader(core::attach(), handle ? handle->loader.get() : nullptr);
  if (!owner) return std::nullopt;
  LoaderView view;
  view.handle_ = std::move(handle);
  view.id_ = owner->loader_id;
  view.generation_ = owner->generation;
  view.logic_ = logic_of_loader(view.id_);
  if (!view.logic_) return std::nullopt;
  return view;
}

std::vector<LoadedClass> LoaderView::classes() const {
  JNIEnv* env = core::attach();
  std::vector<LoadedClass> classes;
  each_app_class(env, [&](jclass type, const LoaderOwner& owner) {
    if (owner.loader_id != id_) return;
    classes.push_back({name_of_class(env, type), place_of_class(env, type), state_of_class(type)});
  });
  std::ranges::sort(classes, {}, &LoadedClass::name);
  return classes;
}

std::size_t LoaderView::count_classes() const {
  return count_defined_by(core::attach(), handle_->loader.get());
}

delegation::Explanation LoaderView::explain(std::string_view class_or_resource) const {
  return delegation::explain(*logic_, class_or_resource, JvmWitness(handle_->loader.get()));
}

}  // namespace cattery::bridge
