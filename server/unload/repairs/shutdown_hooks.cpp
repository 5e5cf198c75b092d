#include <algorithm>

#include "server/unload/census.h"
#include "server/unload/heap.h"
#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

constexpr const char* kHooks = "java.lang.ApplicationShutdownHooks";

std::vector<Object> shutdown_hooks() {
  const core::Synchronized lock(Object::class_in_use(kHooks));
  return values_of(static_in_use(kHooks, "hooks"));
}

// A thread takes these from its creator. Nothing else uses them while it does not run.
bool disinherit(const Object& hook, Remains& remains) {
  bool has_changed = false;
  if (remains.owns(hook.field("contextClassLoader"))) {
    hook.set("contextClassLoader", remains.loader().field("parent"));
    has_changed = true;
  }
  if (hook.has(kInheritedContext) && remains.pinned_by(hook.field(kInheritedContext))) {
    hook.set(kInheritedContext, Object());
    has_changed = true;
  }
  for (const Object& entry : hook.field("inheritableThreadLocals").field("table").elements()) {
    if (!remains.pinned_by(entry.field("value"))) continue;
    entry.set("referent", Object());
    entry.set("value", Object());
    has_changed = true;
  }
  return has_changed;
}

}  // namespace

void remove_shutdown_hooks(Remains& remains) {
  for (const Object& hook : shutdown_hooks()) {
    const Object code = remains.owns(hook) ? hook : remains.wrapped_in(task_of(hook));
    if (!code) continue;
    const core::Synchronized lock(Object::class_in_use(kHooks));
    remove_key(static_in_use(kHooks, "hooks"), hook);
    remains.report(
        "Removed the shutdown hook {} without running it. Do its work in a "
        "ServletContextListener.",
        code.type_name());
  }
}

void detach_shutdown_hooks(Remains& remains) {
  for (const Object& hook : shutdown_hooks()) {
    if (!disinherit(hook, remains)) continue;
    const Object task = task_of(hook);
    remains.report("Detached the shared shutdown hook {} from the app, which had first caused it.",
                   (task ? task : hook).type_name());
  }
}

// A library may make its hook once, and register it only at times.
void detach_kept_threads(Remains& remains) {
  if (!remains.may_search_heap()) return;
  const std::vector<Object> hooks = shutdown_hooks();
  for (const Object& thread : instances_of(Object::class_named("java.lang.Thread"))) {
    if (remains.owns(thread) || thread.ask("isAlive", "()Z")) continue;
    if (std::ranges::find(hooks, thread) != hooks.end()) continue;
    const Object task = task_of(thread);
    if (remains.wrapped_in(task) || !disinherit(thread, remains)) continue;
    remains.report("Detached a {} that is kept, and does not run, from the app that had made it.",
                   (task ? task : thread).type_name());
  }
}

}  // namespace cattery::unload::repairs
