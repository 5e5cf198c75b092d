#include "server/bridge/bare_loader.h"

#include "server/bridge/loader_java.h"
#include "server/core/calls.h"
#include "server/core/tool_interface.h"

namespace cattery::bridge {

using core::Object;

Object bare_shell(const delegation::Loader& loader, const Object& parent, Side side) {
  std::vector<std::optional<std::string>> urls;
  for (const auto& source : loader.index().sources()) urls.emplace_back(source->url());
  const std::shared_ptr<const delegation::Loader> borrowed(std::shared_ptr<void>(), &loader);
  return Object::class_named("cattery.loader.IndexedClassLoader")
      .create("(JLjava/lang/String;[Ljava/lang/String;Ljava/lang/ClassLoader;)V",
              open_loader(borrowed, side), Object::of_text("bare"),
              Object::share(to_java_strings(core::attach(), urls).get()), parent);
}

std::string try_linking(const Object& shell, const std::string& name) {
  Object type;
  try {
    type = shell ? shell.call("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                              Object::of_text(name))
                 : Object::class_named(name);
    // HotSpot links a class before it lists its fields.
    if (!shell || type.class_loader() == shell)
      type.call("getFields", "()[Ljava/lang/reflect/Field;");
    return "";
  } catch (const core::JavaError& error) {
    // Listing the fields also loads their types, which a run need not do.
    jint status = 0;
    if (type) core::jvmti()->GetClassStatus(static_cast<jclass>(type.get()), &status);
    return (status & JVMTI_CLASS_STATUS_PREPARED) != 0 ? "" : error.what();
  }
}

}  // namespace cattery::bridge
