#include <algorithm>
#include <set>

#include "server/core/calls.h"
#include "server/core/fields.h"
#include "server/unload/census.h"
#include "server/unload/heap.h"
#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

// Reads one field of very many objects, for which a search by name is too slow.
class FieldReader {
 public:
  FieldReader(const char* type, const char* name, const char* signature)
      : id_(env_->GetFieldID(static_cast<jclass>(Object::class_named(type).get()), name,
                             signature)) {
    core::check(env_);
  }

  Object operator()(const Object& object) const {
    return Object::adopt(env_->GetObjectField(object.get(), id_));
  }

 private:
  JNIEnv* env_ = core::attach();
  jfieldID id_;
};

// A value that only holds something of the app's may be a registry, if the ClassValue is another's.
Object app_part_of_class_value(const Object& entry, Remains& remains) {
  if (!entry.is_a("java.lang.ClassValue$Entry")) return {};
  Object value = entry.field("value");
  const Object owner = entry.call("classValueOrNull", "()Ljava/lang/ClassValue;");
  if (!owner || remains.owns(owner)) return remains.pinned_by(value);
  return remains.owns(value) ? value : Object();
}

void remove_class_values_of(const Object& type, const Object& map, Remains& remains) {
  const core::Synchronized lock(map);
  for (const auto& [key, entry] : entries_of(map)) {
    const Object part = app_part_of_class_value(entry, remains);
    if (!part) continue;
    remove_key(map, key);
    remains.report("Removed a ClassValue entry that held {} from {}.", name_of(part),
                   type.class_name());
  }
  JNIEnv* env = core::attach();
  const Object cache = map.field("cacheArray");
  auto* const slots = static_cast<jobjectArray>(cache.get());
  for (jsize i = 0, size = env->GetArrayLength(slots); i < size; ++i) {
    const Object entry = Object::adopt(env->GetObjectArrayElement(slots, i));
    if (!app_part_of_class_value(entry, remains)) continue;
    env->SetObjectArrayElement(slots, i, entry.type().static_field("DEAD_ENTRY").get());
  }
}

// Most soft references are of these kinds. They have a repair of their own, or they lead only to
// the class that they belong to.
bool is_passed_over(const Object& reference, const Object& referent) {
  static const std::set<std::string, std::less<>> kinds = {
      "com.sun.beans.util.Cache$Kind$Soft",       "java.io.ClassCache$CacheRef",
      "java.lang.Class$ReflectionData",           "java.lang.invoke.LambdaForm",
      "java.util.ResourceBundle$BundleReference",
  };
  return kinds.contains(referent.type_name()) || kinds.contains(reference.type_name());
}

// One walk by the JVM rules out the many that Ownership would take seconds to search.
std::vector<bool> may_lead_to_app(const std::vector<Object>& objects, Remains& remains) {
  std::vector<Object> ends;
  for (const char* name : {"Class", "ClassLoader", "Module", "String", "Thread", "ThreadGroup",
                           "ref.ReferenceQueue", "ref.PhantomReference"}) {
    ends.push_back(Object::class_named(std::string("java.lang.") + name));
  }
  std::vector<Object> goals = {remains.loader()};
  std::vector<Object> walls;
  for (const Object& type : loaded_classes()) {
    const auto is_base = [&](const Object& end) { return type.extends(end); };
    if (remains.owns(type.class_loader())) {
      goals.push_back(type);
    } else if (std::ranges::any_of(ends, is_base)) {
      walls.push_back(type);
    }
  }
  return leads_to(objects, goals, walls);
}

// Unlike clean(), the superclass's clear() takes a registration off its list without running it.
void drop_cleanable(const Object& cleanable) {
  JNIEnv* env = core::attach();
  auto* const base =
      static_cast<jclass>(Object::class_named("jdk.internal.ref.PhantomCleanable").get());
  env->CallNonvirtualVoidMethod(cleanable.get(), base, core::method(env, base, "clear", "()V"));
  core::check(env);
}

// On later JDKs this action holds a client's settings for as long as the app holds the client, even
// a closed one. It only spares the client's thread a few seconds' wait, so nobody misses it.
bool is_wake_up_of_http_client(const Object& action) {
  return action.type_name().starts_with("jdk.internal.net.http.HttpClientFacade$");
}

}  // namespace

void remove_class_values(Remains& remains) {
  if (!remains.circumstances.has_survived) return;
  const FieldReader map_of("java.lang.Class", "classValueMap",
                           "Ljava/lang/ClassValue$ClassValueMap;");
  for (const Object& type : loaded_classes()) {
    const Object map = map_of(type);
    if (map && remains.owner_of_class(type) != Owner::app)
      remove_class_values_of(type, map, remains);
  }
}

// On JDK 17 a handle keeps its last conversion. A record's equals() is enough to leave one there.
void flush_method_handles(Remains& remains) {
  const char* const handle_type = "java.lang.invoke.MethodHandle";
  if (!remains.may_search_heap()) return;
  const auto type = Object::class_named(handle_type);
  // Later JDKs keep such a conversion softly.
  if (std::ranges::count(core::declared_fields(type), "asTypeSoftCache", &core::Field::name) > 0)
    return;
  const FieldReader cached_by(handle_type, "asTypeCache", "Ljava/lang/invoke/MethodHandle;");
  const FieldReader type_of(handle_type, "type", "Ljava/lang/invoke/MethodType;");
  const auto app_class_in = [&](const Object& handle) {
    const Object signature = type_of(handle);
    const Object found = remains.wrapped_in(signature.field("ptypes"));
    return found ? found : remains.wrapped_in(signature.field("rtype"));
  };
  for (const Object& handle : instances_of(type)) {
    const Object cached = cached_by(handle);
    const Object part = cached ? app_class_in(cached) : Object();
    if (!part || app_class_in(handle)) continue;
    handle.set("asTypeCache", Object());
    remains.report("Cleared a method handle's cached conversion to {}.", name_of(part));
  }
}

// An exception refers to the classes that were on the stack when it was made, and the JDK and many
// libraries keep one in a static field. Its trace is first turned into text, so it prints the same.
void flatten_stack_traces(Remains& remains) {
  if (!remains.may_search_heap()) return;
  const FieldReader trace_of("java.lang.Throwable", "backtrace", "Ljava/lang/Object;");
  std::set<std::string> kinds;
  for (const Object& thrown : instances_of(Object::class_named("java.lang.Throwable"))) {
    if (remains.owns(thrown) || !remains.wrapped_in(trace_of(thrown))) continue;
    call_into_app(remains, [&] {
      thrown.call("getStackTrace", "()[Ljava/lang/StackTraceElement;");
      if (thrown.is_a("java.lang.NullPointerException"))
        thrown.call("getMessage", "()Ljava/lang/String;");
    });
    thrown.set("backtrace", Object());
    kinds.insert(thrown.type_name());
  }
  for (const std::string& kind : kinds)
    remains.report("Turned the stack trace of a {} that is still kept into text.", kind);
}

// The collector may clear a soft reference at any time, so doing it harms no owner.
void clear_soft_references(Remains& remains) {
  if (!remains.may_search_heap()) return;
  const FieldReader referent_of("java.lang.ref.Reference", "referent", "Ljava/lang/Object;");
  std::vector<Object> references;
  std::vector<Object> referents;
  for (const Object& reference : instances_of(Object::class_named("java.lang.ref.SoftReference"))) {
    Object referent = referent_of(reference);
    if (!referent || remains.owns(reference) || is_passed_over(reference, referent)) continue;
    references.push_back(reference);
    referents.push_back(std::move(referent));
  }
  const std::vector<bool> is_suspect = may_lead_to_app(referents, remains);
  std::string example;
  int count = 0;
  for (std::size_t i = 0; i < references.size(); ++i) {
    const Object part = is_suspect[i] ? remains.pinned_by(referents[i]) : Object();
    if (!part) continue;
    references[i].ask("enqueue", "()Z");
    if (count++ == 0) example = name_of(part);
  }
  if (count > 0)
    remains.report("Cleared soft references to the app: {} in all, one to {}.", count, example);
}

void end_cleaner_actions(Remains& remains) {
  if (!remains.may_search_heap()) return;
  const char* const type = "jdk.internal.ref.CleanerImpl$PhantomCleanableRef";
  const FieldReader action_of(type, "action", "Ljava/lang/Runnable;");
  for (const Object& cleanable : instances_of(Object::class_named(type))) {
    const Object action = action_of(cleanable);
    if (is_wake_up_of_http_client(action) && remains.pinned_by(action)) {
      drop_cleanable(cleanable);
      remains.report("Dropped the JDK's Cleaner action for an HttpClient that holds the app's {}.",
                     remains.pinned_by(action).type_name());
    }
    if (!remains.owns(action)) continue;
    const Object subject = cleanable.field("referent");
    if (!subject) continue;  // It has run, or is about to.
    // An action may free native memory, so it runs only where nothing can use that any more.
    const bool is_safe = remains.owns(subject) && census_of(remains).own.empty();
    if (is_safe) {
      call_into_app(remains, [&] { cleanable.call("clean", "()V"); });
    } else {
      drop_cleanable(cleanable);
    }
    remains.report("{} the Cleaner action {} of a {}. Call clean() when the app stops.",
                   is_safe ? "Ran" : "Dropped, without running it,", action.type_name(),
                   subject.type_name());
  }
}

}  // namespace cattery::unload::repairs
