#include "server/unload/heap.h"

#include <algorithm>
#include <unordered_map>

#include "server/core/tool_interface.h"

namespace cattery::unload {
namespace {

using core::require;

constexpr jlong kFound = -1;
constexpr jlong kWall = -2;
constexpr jlong kAllStarts = -3;

// A set of tags that nobody else sees, and that are dropped together.
class Tags {
 public:
  Tags() {
    jvmtiCapabilities wanted{};
    wanted.can_tag_objects = 1;
    require(tools_->AddCapabilities(&wanted), "AddCapabilities");
  }
  Tags(const Tags&) = delete;
  ~Tags() { tools_->DisposeEnvironment(); }

  jvmtiEnv* operator->() const { return tools_; }

  void set(const Object& object, jlong tag) const {
    if (object) require(tools_->SetTag(object.get(), tag), "SetTag");
  }

  std::vector<Object> found() const {
    return core::listed_by("GetObjectsWithTags", [this](jint* count, jobject** objects) {
      return tools_->GetObjectsWithTags(1, &kFound, count, objects, nullptr);
    });
  }

  // Calls `visit(kind, info, tag of the class, tag)` for each reference that it is asked to follow.
  template <typename Visit>
  void follow_references(Visit visit) const {
    jvmtiHeapCallbacks callbacks{};
    callbacks.heap_reference_callback =
        [](jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag, jlong,
           jlong, jlong* tag, jlong*, jint, void* visitor) -> jint {
      return (*static_cast<Visit*>(visitor))(kind, info, class_tag, *tag);
    };
    require(tools_->FollowReferences(0, nullptr, nullptr, &callbacks, &visit), "FollowReferences");
  }

 private:
  jvmtiEnv* tools_ = core::new_jvmti();
};

bool is_on_stack_of_wall(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info) {
  return (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && info->stack_local.thread_tag == kWall) ||
         (kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL && info->jni_local.thread_tag == kWall);
}

Object array_of(const std::vector<Object>& objects) {
  JNIEnv* env = core::attach();
  const auto size = static_cast<jsize>(objects.size());
  auto* const type = static_cast<jclass>(Object::class_named("java.lang.Object").get());
  Object array = Object::adopt(env->NewObjectArray(size, type, nullptr));
  for (jsize i = 0; i < size; ++i)
    env->SetObjectArrayElement(static_cast<jobjectArray>(array.get()), i, objects[i].get());
  return array;
}

// By tag. Element i of the array of starts counts as the referrer kAllStarts - i.
struct Referrers {
  std::unordered_map<jlong, std::vector<jlong>> of;
  jlong last_tag = 0;
};

jint note_referrer(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag,
                   jlong, jlong, jlong* tag, jlong* referrer_tag, jint, void* data) {
  auto& referrers = *static_cast<Referrers*>(data);
  if (kind != JVMTI_HEAP_REFERENCE_FIELD && kind != JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT) return 0;
  const jlong referrer =
      *referrer_tag == kAllStarts ? kAllStarts - info->array.index : *referrer_tag;
  if (*tag == kFound || class_tag == kFound) {
    referrers.of[kFound].push_back(referrer);
    return 0;
  }
  if (*tag == kWall || class_tag == kWall) return 0;
  if (*tag == 0) *tag = ++referrers.last_tag;
  referrers.of[*tag].push_back(referrer);
  return JVMTI_VISIT_OBJECTS;
}

}  // namespace

std::vector<Object> instances_of(const Object& type) {
  if (!type) return {};
  const Tags tags;
  const auto mark = [](jlong, jlong, jlong* tag, void*) {
    *tag = kFound;
    return JVMTI_ITERATION_CONTINUE;
  };
  require(tags->IterateOverInstancesOfClass(static_cast<jclass>(type.get()),
                                            JVMTI_HEAP_OBJECT_EITHER, mark, nullptr),
          "IterateOverInstancesOfClass");
  return tags.found();
}

std::vector<Object> locals_of(const Object& thread, int frames) {
  const Tags tags;
  tags.set(thread, kWall);
  tags.follow_references([frames](auto kind, const auto* info, jlong, jlong& tag) {
    const bool wanted = kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL &&
                        is_on_stack_of_wall(kind, info) && info->stack_local.depth < frames;
    if (wanted && tag == 0) tag = kFound;
    return 0;  // The roots are enough.
  });
  return tags.found();
}

std::vector<bool> reachable_around(const std::vector<Object>& targets,
                                   const std::vector<Object>& walls) {
  const Tags tags;
  for (const Object& wall : walls) tags.set(wall, kWall);
  for (std::size_t i = 0; i < targets.size(); ++i) tags.set(targets[i], static_cast<jlong>(i) + 1);

  std::vector<bool> reached(targets.size());
  tags.follow_references([&](auto kind, const auto* info, jlong class_tag, jlong tag) -> jint {
    if (tag == kWall || class_tag == kWall || is_on_stack_of_wall(kind, info)) return 0;
    if (tag == 0) return JVMTI_VISIT_OBJECTS;
    if (kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL) return 0;
    reached[tag - 1] = true;
    return std::ranges::count(reached, false) == 0 ? JVMTI_VISIT_ABORT : JVMTI_VISIT_OBJECTS;
  });
  return reached;
}

std::vector<bool> leads_to(const std::vector<Object>& starts, const std::vector<Object>& goals,
                           const std::vector<Object>& walls) {
  const Tags tags;
  for (const Object& wall : walls) tags.set(wall, kWall);
  for (const Object& goal : goals) tags.set(goal, kFound);
  const Object all = array_of(starts);
  tags.set(all, kAllStarts);

  Referrers referrers;
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = note_referrer;
  require(tags->FollowReferences(0, nullptr, all.get(), &callbacks, &referrers),
          "FollowReferences");

  std::vector<bool> leads(starts.size());
  for (std::vector<jlong> waiting{kFound}; !waiting.empty();) {
    const auto node = referrers.of.extract(waiting.back());
    waiting.pop_back();
    if (!node) continue;
    for (const jlong referrer : node.mapped()) {
      if (referrer <= kAllStarts) leads[kAllStarts - referrer] = true;
      waiting.push_back(referrer);
    }
  }
  return leads;
}

}  // namespace cattery::unload
