#include "server/bridge/hot_swap.h"

#include <fmt/core.h>

#include <deque>

#include "server/bridge/loader_java.h"
#include "server/core/calls.h"
#include "server/core/loader_handle.h"
#include "server/core/tool_interface.h"
#include "server/core/values.h"

namespace cattery::bridge {
namespace {

using core::Object;

// Loading the class now, and not handing its loader the new bytes for later, lets the JVM check and
// swap all the classes together.
Object class_to_swap(const Object& loader, const std::string& name) {
  Object type;
  try {
    type =
        Object::class_named("java.lang.Class")
            .call_static("forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
                         Object::of_text(name), false, loader);
  } catch (const core::JavaError& error) {
    throw std::runtime_error(fmt::format("{} cannot be loaded: {}", name, error.what()));
  }
  if (type.class_loader() == loader) return type;
  throw std::runtime_error(fmt::format(
      "{} comes from a loader above the app's, and other apps may use it too. `cattery why` tells "
      "from where.",
      name));
}

// What a weaver has added to the loaded class has to be in the new one too.
std::string woven(JNIEnv* env, const Object& loader, const Object& type, const std::string& bytes) {
  const Object result = loader.call("transformed", "(Ljava/lang/String;Ljava/lang/Class;[B)[B",
                                    Object::of_text(type.class_name()), type,
                                    Object::share(core::to_java_bytes(env, bytes).get()));
  return core::from_java_bytes(env, static_cast<jbyteArray>(result.get()));
}

std::string swap_refusal(jvmtiError error) {
  switch (error) {
    case JVMTI_ERROR_FAILS_VERIFICATION:
      return "The JVM's verifier rejects the new code. Compile it against the app's own classes "
             "and jars.";
    case JVMTI_ERROR_INVALID_CLASS_FORMAT:
      return "The JVM finds one of the class files malformed. Compile it again.";
    case JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED:
      return "A record's components differ. Deploy a new release instead.";
    default:
      core::Allocated<char> name;
      core::jvmti()->GetErrorName(error, name.out());
      return fmt::format(
          "The JVM answers {}. An agent or a weaver may have changed the loaded classes. Deploy a "
          "new release instead.",
          name.get());
  }
}

}  // namespace

void hot_swap(const core::LoaderHandle& app, const ClassFiles& classes) {
  JNIEnv* env = core::attach();
  jvmtiCapabilities wanted{};
  wanted.can_redefine_classes = 1;
  core::require(core::jvmti()->AddCapabilities(&wanted), "AddCapabilities");

  const Object loader = Object::share(app.loader.get());
  const ContextLoaderScope scope(env, loader.get());
  std::deque<std::pair<Object, std::string>> kept;
  std::vector<jvmtiClassDefinition> definitions;
  for (const auto& [name, bytes] : classes) {
    const Object type = class_to_swap(loader, name);
    const std::string& code = kept.emplace_back(type, woven(env, loader, type, bytes)).second;
    definitions.push_back({static_cast<jclass>(type.get()), static_cast<jint>(code.size()),
                           reinterpret_cast<const unsigned char*>(code.data())});
  }
  const jvmtiError result =
      core::jvmti()->RedefineClasses(static_cast<jint>(definitions.size()), definitions.data());
  if (result != JVMTI_ERROR_NONE) throw std::runtime_error(swap_refusal(result));
}

}  // namespace cattery::bridge
