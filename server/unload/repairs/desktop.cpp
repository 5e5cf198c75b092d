#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

std::vector<Object> awt_contexts() {
  return values_of(static_in_use("sun.awt.AppContext", "threadGroup2appContext"));
}

std::vector<Object> image_registries() {
  std::vector<Object> registries;
  if (Object own = static_in_use("javax.imageio.ImageIO", "theRegistry"))
    registries.push_back(std::move(own));
  for (const Object& context : awt_contexts()) {
    for (const Object& value : values_of(context.field("table"))) {
      if (value.is_a("javax.imageio.spi.IIORegistry")) registries.push_back(value);
    }
  }
  return registries;
}

void deregister_from(const Object& category, Remains& remains) {
  const core::Synchronized lock(category);
  for (const Object& plugin : values_of(category.field("map"))) {
    if (!remains.owns(plugin)) continue;
    // It is out of the registry before its own code is told.
    call_into_app(remains, [&] {
      category.ask("deregisterServiceProvider", "(Ljava/lang/Object;)Z", plugin);
    });
    remains.report("Deregistered the ImageIO plug-in {}.", plugin.type_name());
  }
  // Up to JDK 23, the JDK's own plug-ins remember who first used ImageIO.
  if (!category.has("accMap")) return;
  const Object contexts = category.field("accMap");
  for (const auto& [type, context] : entries_of(contexts)) {
    if (!remains.pinned_by(context)) continue;
    remove_key(contexts, type);
    remains.report("Cleared the security context that ImageIO took from its first user.");
  }
}

// `cache` is a com.sun.beans.util.Cache.
bool flush_reflection_cache(const Object& cache, Remains& remains) {
  const core::Synchronized lock(cache.field("queue"));
  bool has_flushed = false;
  for (const Object& entry : chained_entries(cache.field("table"))) {
    const Object key = entry.field("key").call("getReferent", "()Ljava/lang/Object;");
    if (!remains.wrapped_in(key)) continue;
    cache.call("remove", "(Ljava/lang/Object;)V", key);
    has_flushed = true;
  }
  return has_flushed;
}

bool flush_bean_infos(const Object& context, Remains& remains) {
  const core::Synchronized lock(context);
  const Object cache = context.field("beanInfoCache");
  bool has_flushed = false;
  for (const auto& [type, info] : entries_of(cache)) {
    if (!remains.owns(type) && !remains.owns(info)) continue;
    remove_key(cache, type);
    has_flushed = true;
  }
  return has_flushed;
}

}  // namespace

void deregister_image_plugins(Remains& remains) {
  for (const Object& registry : image_registries()) {
    for (const Object& category : values_of(registry.field("categoryMap")))
      deregister_from(category, remains);
  }
}

void detach_awt_contexts(Remains& remains) {
  const auto detach = [&](const Object& holder, const char* field) {
    if (!remains.owns(holder.field(field))) return;
    holder.set(field, remains.loader().field("parent"));
    remains.report("Gave {} another class loader than that of its first user.", holder.type_name());
  };
  for (const Object& context : awt_contexts()) {
    detach(context, "contextClassLoader");
    for (const Object& value : values_of(context.field("table"))) {
      if (value.is_a("java.awt.EventQueue")) detach(value, "classLoader");
    }
  }
}

// Introspector.flushCaches() would reach one thread group's cache only, and flush every app's.
void flush_bean_caches(Remains& remains) {
  bool has_flushed = false;
  const Object contexts = static_in_use("java.beans.ThreadGroupContext", "contexts");
  for (const Object& entry : chained_entries(contexts.field("table")))
    has_flushed |= flush_bean_infos(entry.field("value"), remains);
  for (const char* keeper :
       {"com.sun.beans.introspect.ClassInfo", "com.sun.beans.finder.ConstructorFinder",
        "com.sun.beans.finder.MethodFinder"}) {
    has_flushed |= flush_reflection_cache(static_in_use(keeper, "CACHE"), remains);
  }
  if (has_flushed) remains.report("Dropped the app's classes from the caches of java.beans.");
}

}  // namespace cattery::unload::repairs
