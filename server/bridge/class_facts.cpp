#include "server/bridge/class_facts.h"

#include <algorithm>
#include <boost/url/pct_string_view.hpp>

#include "server/bridge/loader_natives.h"
#include "server/core/calls.h"
#include "server/core/tool_interface.h"
#include "server/core/values.h"

namespace cattery::bridge {
namespace {

// Fields are read directly, since an app can override a loader's or a URL handler's methods.
struct LoaderMembers {
  explicit LoaderMembers(JNIEnv* env) : env_(env) {}

 private:
  JNIEnv* env_;  // Only while it is made.

  core::Global<jclass> type(const char* name) const {
    return {env_, core::find_class(env_, name).get()};
  }
  jfieldID field(const char* owner, const char* name, const char* signature) const {
    jfieldID id = env_->GetFieldID(type(owner).get(), name, signature);
    core::check(env_);
    return id;
  }
  jmethodID class_method(const char* name, const char* signature) const {
    return core::method(env_, type("java/lang/Class").get(), name, signature);
  }

  static constexpr const char* kIndexed = "cattery/loader/IndexedClassLoader";
  static constexpr const char* kWebapp = "cattery/loader/WebappClassLoader";
  static constexpr const char* kString = "Ljava/lang/String;";

 public:
  core::Global<jclass> indexed = type(kIndexed);
  core::Global<jclass> webapp = type(kWebapp);
  jfieldID parent = field("java/lang/ClassLoader", "parent", "Ljava/lang/ClassLoader;");
  jfieldID id = field(kIndexed, "id", "J");
  jfieldID loader_name = field(kIndexed, "name", kString);
  jfieldID app = field(kWebapp, "app", kString);
  jfieldID generation = field(kWebapp, "generation", "I");
  jfieldID module_name = field("java/lang/Module", "name", kString);
  jfieldID code_source =
      field("java/security/ProtectionDomain", "codesource", "Ljava/security/CodeSource;");
  jfieldID location = field("java/security/CodeSource", "location", "Ljava/net/URL;");
  jfieldID url_path = field("java/net/URL", "path", kString);
  jmethodID get_name = class_method("getName", "()Ljava/lang/String;");
  jmethodID get_domain = class_method("getProtectionDomain", "()Ljava/security/ProtectionDomain;");
};

const LoaderMembers& loader_members(JNIEnv* env) {
  static const auto* const members = new LoaderMembers(env);
  return *members;
}

core::Local<> object_field(JNIEnv* env, jobject object, jfieldID field) {
  return {env, object ? env->GetObjectField(object, field) : nullptr};
}

std::string text_field(JNIEnv* env, jobject object, jfieldID field) {
  return core::from_java_string(env, static_cast<jstring>(object_field(env, object, field).get()));
}

core::Local<> defining_loader(JNIEnv* env, jclass type) {
  jobject loader = nullptr;
  core::require(core::jvmti()->GetClassLoader(type, &loader), "GetClassLoader");
  return {env, loader};
}

std::string url_decoded(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string(text);
}

// Empty if its loader gave none.
std::string code_source_of(JNIEnv* env, jclass type) {
  const LoaderMembers& members = loader_members(env);
  const auto domain = core::take(env, env->CallObjectMethod(type, members.get_domain));
  const auto source = object_field(env, domain.get(), members.code_source);
  const auto url = object_field(env, source.get(), members.location);
  std::string path = url_decoded(text_field(env, url.get(), members.url_path));
  if (path.ends_with('/')) path.pop_back();
  return path;
}

bool is_array(jclass type) {
  jboolean result = JNI_FALSE;
  core::require(core::jvmti()->IsArrayClass(type, &result), "IsArrayClass");
  return result == JNI_TRUE;
}

void each_loaded_class(JNIEnv* env, const std::function<void(jclass)>& visit) {
  loader_members(env);
  for (const core::Object& each : core::loaded_classes()) {
    auto* const type = static_cast<jclass>(each.get());
    if (!is_array(type)) visit(type);
  }
}

}  // namespace

std::optional<LoaderOwner> owner_of_loader(JNIEnv* env, jobject loader) {
  const LoaderMembers& members = loader_members(env);
  core::Local<> above;
  for (jobject next = loader; next; next = above.get()) {
    if (env->IsInstanceOf(next, members.webapp.get())) {
      return LoaderOwner{text_field(env, next, members.app),
                         env->GetIntField(next, members.generation),
                         env->GetLongField(next, members.id), next != loader};
    }
    above = object_field(env, next, members.parent);
  }
  return std::nullopt;
}

std::optional<LoaderOwner> owner_of_class(JNIEnv* env, jclass type) {
  return owner_of_loader(env, defining_loader(env, type).get());
}

std::string name_of_class(JNIEnv* env, jclass type) {
  const auto name =
      core::take<jstring>(env, env->CallObjectMethod(type, loader_members(env).get_name));
  return core::from_java_string(env, name.get());
}

delegation::Place place_of_class(JNIEnv* env, jclass type) {
  const LoaderMembers& members = loader_members(env);
  const auto loader = defining_loader(env, type);
  if (loader && env->IsInstanceOf(loader.get(), members.indexed.get())) {
    const bool is_app = env->IsInstanceOf(loader.get(), members.webapp.get());
    const std::optional<std::string> source = source_of_defined(
        env, env->GetLongField(loader.get(), members.id), name_of_class(env, type));
    return {is_app ? "app" : text_field(env, loader.get(), members.loader_name),
            source ? *source : code_source_of(env, type)};
  }
  if (owner_of_loader(env, loader.get())) {
    const core::Local<jclass> kind(env, env->GetObjectClass(loader.get()));
    return {name_of_class(env, kind.get()), code_source_of(env, type)};
  }
  const auto module = core::take(env, env->GetModule(type));
  const std::string name = text_field(env, module.get(), members.module_name);
  return {"system", name.empty() ? code_source_of(env, type) : "jrt:/" + name};
}

void each_app_class(JNIEnv* env, const std::function<void(jclass, const LoaderOwner&)>& visit) {
  each_loaded_class(env, [&](jclass type) {
    if (const std::optional<LoaderOwner> owner = owner_of_class(env, type)) visit(type, *owner);
  });
}

std::size_t count_defined_by(JNIEnv* env, jobject loader) {
  const auto known = core::listed_by("GetClassLoaderClasses", [&](jint* count, jobject** classes) {
    return core::jvmti()->GetClassLoaderClasses(loader, count, reinterpret_cast<jclass**>(classes));
  });
  return std::ranges::count_if(known, [&](const core::Object& each) {
    auto* const type = static_cast<jclass>(each.get());
    return env->IsSameObject(defining_loader(env, type).get(), loader) && !is_array(type);
  });
}

std::vector<std::string> system_classes(JNIEnv* env) {
  const core::Object built_in = core::Object::class_named("jdk.internal.loader.BuiltinClassLoader");
  std::vector<std::string> names;
  each_loaded_class(env, [&](jclass type) {
    const auto loader = defining_loader(env, type);
    if (loader && !env->IsInstanceOf(loader.get(), static_cast<jclass>(built_in.get()))) return;
    std::string name = name_of_class(env, type);
    // Hidden classes and proxies are made anew in each run.
    if (name.find('/') == name.npos && name.find("$Proxy") == name.npos)
      names.push_back(std::move(name));
  });
  return names;
}

std::string source_of_url(std::string_view url, std::string_view path) {
  std::string source = url_decoded(url);
  if (source.ends_with(path)) source.resize(source.size() - path.size());
  source.erase(source.find_last_not_of("!/") + 1);
  for (const std::string_view scheme : {"jar:", "file:"}) {
    if (source.starts_with(scheme)) source.erase(0, scheme.size());
  }
  return source;
}

}  // namespace cattery::bridge
