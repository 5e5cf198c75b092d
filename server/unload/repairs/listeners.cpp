#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

void remove_listeners_below(const Object& node, Remains& remains) {
  if (!node) return;
  const auto sweep = [&](const char* list, const char* method, const char* signature) {
    for (const Object& listener : node.field(list).elements()) {
      if (!remains.owns(listener)) continue;
      node.call(method, signature, listener);
      remains.report("Removed the listener {} from the preferences {}.", listener.type_name(),
                     node.field("absolutePath").text());
    }
  };
  sweep("prefListeners", "removePreferenceChangeListener",
        "(Ljava/util/prefs/PreferenceChangeListener;)V");
  sweep("nodeListeners", "removeNodeChangeListener", "(Ljava/util/prefs/NodeChangeListener;)V");

  std::vector<Object> children;
  {
    const core::Synchronized lock(node.field("lock"));
    children = values_of(node.field("kidCache"));
  }
  for (const Object& child : children) remove_listeners_below(child, remains);
}

void remove_recorder_listeners(Remains& remains) {
  const char* const recorder = "jdk.jfr.internal.PlatformRecorder";
  const core::Synchronized lock(Object::class_in_use(recorder));
  const Object listeners = static_in_use(recorder, "changeListeners");
  for (const Object& each : listeners.elements()) {
    const Object listener = each.has("changeListener") ? each.field("changeListener") : each;
    if (!remains.owns(listener)) continue;
    remove_element(listeners, each);
    remains.report("Removed the flight recorder listener {}.", listener.type_name());
  }
}

void remove_periodic_events(Remains& remains) {
  const auto report = [&](const Object& hook) {
    remains.report("Removed the flight recorder's periodic hook {}.", hook.type_name());
  };
  const Object up_to_20 = static_in_use("jdk.jfr.internal.RequestEngine", "entries");
  for (const Object& entry : up_to_20.elements()) {
    if (!remains.owns(entry.field("hook"))) continue;
    remove_element(up_to_20, entry);
    report(entry.field("hook"));
  }
  const char* const events = "jdk.jfr.internal.periodic.PeriodicEvents";
  const Object tasks = static_in_use(events, "taskRepository");
  for (const Object& task : tasks.call("getTasks", "()Ljava/util/List;").elements()) {
    if (!task.has("runnable") || !remains.owns(task.field("runnable"))) continue;
    tasks.ask("removeTask", "(Ljava/lang/Runnable;)Z", task.field("runnable"));
    Object::class_named(events).call_static("setChanged", "()V");
    report(task.field("runnable"));
  }
}

}  // namespace

void remove_preference_listeners(Remains& remains) {
  for (const char* root : {"userRoot", "systemRoot"})
    remove_listeners_below(static_in_use("java.util.prefs.FileSystemPreferences", root), remains);
}

void remove_jfr_hooks(Remains& remains) {
  remove_recorder_listeners(remains);
  remove_periodic_events(remains);
}

}  // namespace cattery::unload::repairs
