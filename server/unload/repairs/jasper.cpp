#include "server/unload/repairs/jasper.h"

#include "server/unload/repairs/jdk_state.h"

namespace cattery::unload::repairs {
namespace {

// Null unless the common loader has loaded it.
Object common_class(const Remains& remains, std::string_view name) {
  constexpr const char* kGetLoader = "()Ljava/lang/ClassLoader;";
  return remains.loader()
      .call("getParent", kGetLoader)
      .call("getParent", kGetLoader)
      .call("findLoadedClass", "(Ljava/lang/String;)Ljava/lang/Class;", Object::of_text(name));
}

}  // namespace

void release_jasper(Remains& remains) {
  const Object factories = common_class(remains, "jakarta.servlet.jsp.JspFactory");
  if (const Object factory = factories.static_field("deflt"); remains.owns(factory)) {
    factories.set_static(
        "deflt", common_class(remains, "org.apache.jasper.runtime.JspFactoryImpl").create("()V"));
    remains.report("Put Jasper's JspFactory back in place of {}.", factory.type_name());
  }

  const Object methods = common_class(remains, "org.apache.tomcat.util.IntrospectionUtils")
                             .static_field("objectMethods");
  for (const MapEntry& entry : entries_of(methods)) {
    if (!remains.owns(entry.key)) continue;
    remove_key(methods, entry.key);
    remains.report("Made Tomcat's IntrospectionUtils forget {}.", name_of(entry.key));
  }
}

}  // namespace cattery::unload::repairs
