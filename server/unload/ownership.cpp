#include "server/unload/ownership.h"

#include <algorithm>
#include <deque>

#include "server/core/fields.h"

namespace cattery::unload {
namespace {

constexpr std::size_t kMostObjectsSearched = 5000;

class IdentitySet {
 public:
  bool insert(const Object& object) {
    const std::int32_t hash = object.identity_hash();
    const auto [first, last] = objects_.equal_range(hash);
    if (std::any_of(first, last, [&](const auto& known) { return known.second == object; }))
      return false;
    objects_.emplace(hash, object);
    return true;
  }
  std::size_t size() const { return objects_.size(); }

 private:
  std::unordered_multimap<std::int32_t, Object> objects_;
};

}  // namespace

Object task_of(const Object& thread) {
  // `holder` is private to Thread from JDK 19 on, and before that a subclass may have its own.
  static const bool has_holder = !!Object::class_named("java.lang.Thread$FieldHolder");
  return has_holder ? thread.field("holder").field("task") : thread.field("target");
}

Ownership::Ownership(Object loader)
    : loader_(std::move(loader)),
      platform_loader_(Object::class_named("java.lang.ClassLoader")
                           .call_static("getPlatformClassLoader", "()Ljava/lang/ClassLoader;")),
      app_loader_type_(loader_.type()),
      thread_type_(Object::class_named("java.lang.Thread")),
      reference_type_(Object::class_named("java.lang.ref.Reference")),
      soft_reference_type_(Object::class_named("java.lang.ref.SoftReference")) {
  const auto add = [this](Shape shape, std::initializer_list<const char*> names) {
    for (const char* name : names) shapes_.emplace_back(Object::class_named(name), shape);
  };
  add(Shape::class_object, {"java.lang.Class"});
  add(Shape::loader, {"java.lang.ClassLoader"});
  add(Shape::context, {"java.security.AccessControlContext", "java.util.logging.Logger"});
  // Each of these leads on to what many own.
  add(Shape::end,
      {"java.lang.Thread", "java.lang.ThreadGroup", "java.lang.String", "java.lang.Module",
       "java.lang.ref.PhantomReference", "java.util.concurrent.ThreadPoolExecutor",
       "java.util.concurrent.ForkJoinPool", "java.util.Timer", "java.lang.ref.Cleaner",
       "java.lang.ref.ReferenceQueue", "javax.management.MBeanServer"});
  task_of({});
}

Owner Ownership::owner_of_class(const Object& type) { return describe(type).owner; }

Owner Ownership::owner_of(const Object& object) {
  const Type& type = describe(object.type());
  if (type.shape == Shape::class_object) return owner_of_class(object);
  return type.shape == Shape::loader ? owner_of_loader(object) : type.owner;
}

Object Ownership::wrapped_in(const Object& object) { return search(object, false); }

Object Ownership::pinned_by(const Object& object) { return search(object, true); }

bool Ownership::is_all_jdk(const Object& object) { return !search(object, false, true); }

Owner Ownership::owner_of_loader(const Object& loader) {
  if (!loader || loader == platform_loader_) return Owner::jdk;
  for (Object each = loader; each; each = each.field("parent")) {
    if (each == loader_) return Owner::app;
    if (each.is_a(app_loader_type_)) return Owner::other_app;
    // An app's own kind of loader may have any parent.
    const Owner maker = owner_of_class(each.type());
    if (maker == Owner::app || maker == Owner::other_app) return maker;
  }
  return Owner::shared;
}

Ownership::Type& Ownership::describe(const Object& type) {
  const std::int32_t hash = type.identity_hash();
  for (auto [known, last] = types_.equal_range(hash); known != last; ++known) {
    if (known->second.type == type) return known->second;
  }
  Owner owner = owner_of_loader(type.class_loader());
  if (owner == Owner::shared && type.class_name().starts_with("cattery.")) owner = Owner::server;
  return types_.emplace(hash, Type{type, owner, shape_of(type), {}})->second;
}

Ownership::Shape Ownership::shape_of(const Object& type) const {
  const std::string name = type.class_name();
  if (name.starts_with('[')) return name.size() == 2 ? Shape::end : Shape::array;
  const auto found =
      std::ranges::find_if(shapes_, [&](const auto& each) { return type.extends(each.first); });
  return found == shapes_.end() ? Shape::plain : found->second;
}

std::vector<Object> Ownership::next_from(const Object& object, Type& type) const {
  JNIEnv* env = core::attach();
  std::vector<Object> next;
  if (type.shape == Shape::array) {
    auto* const array = static_cast<jobjectArray>(object.get());
    const auto size = std::min<jsize>(env->GetArrayLength(array), 4 * kMostObjectsSearched);
    for (jsize i = 0; i < size; ++i)
      next.push_back(Object::adopt(env->GetObjectArrayElement(array, i)));
    return next;
  }
  if (type.references.empty()) {
    const bool is_soft = type.type.extends(soft_reference_type_);
    for (const Object& each : core::lineage(type.type)) {
      for (const core::Field& field : core::declared_fields(each)) {
        const bool holds = each != reference_type_ || (is_soft && field.name == "referent");
        if (holds && field.is_reference() && !field.is_static) type.references.push_back(field.id);
      }
    }
  }
  for (jfieldID field : type.references)
    next.push_back(Object::adopt(env->GetObjectField(object.get(), field)));
  return next;
}

Object Ownership::search(const Object& start, bool everywhere, bool of_any_owner) {
  std::deque<Object> waiting{start};
  if (start.is_a(thread_type_)) waiting.push_back(task_of(start));
  for (IdentitySet seen; !waiting.empty() && seen.size() < kMostObjectsSearched;
       waiting.pop_front()) {
    const Object object = waiting.front();
    if (!object || !seen.insert(object)) continue;
    if (of_any_owner ? owner_of(object) != Owner::jdk : owns(object)) return object;
    Type& type = describe(object.type());
    const bool may_enter = everywhere ? type.owner != Owner::other_app : type.owner == Owner::jdk;
    const bool leads_on = type.shape == Shape::plain || type.shape == Shape::array ||
                          (type.shape == Shape::context && everywhere);
    if (may_enter && leads_on)
      std::ranges::move(next_from(object, type), std::back_inserter(waiting));
  }
  return {};
}

}  // namespace cattery::unload
