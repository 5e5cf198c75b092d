#include "server/bridge/class_trace.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "server/bridge/class_facts.h"
#include "server/bridge/class_trace_source.h"
#include "server/bridge/loader_natives.h"
#include "server/core/calls.h"
#include "server/core/tool_interface.h"

namespace cattery::bridge {
namespace {

// A large app's whole start.
constexpr std::size_t kMostWaitingEvents = 50'000;

struct Sighting {
  ClassEvent event;
  // Only of a class that goes when the app does.
  std::shared_ptr<const core::Weak<>> type;
  jint identity = 0;

  void follow(JNIEnv* env, jclass own) {
    type = std::make_shared<const core::Weak<>>(env, own);
    core::require(core::jvmti()->GetObjectHashCode(own, &identity), "GetObjectHashCode");
  }
};

struct TraceInbox {
  std::string app;
  std::vector<Sighting> waiting;
  std::size_t dropped = 0;
};

// No call into the JVM is made under the lock: a debugger may suspend a thread in any of them.
class TraceInboxes {
 public:
  // Each returns how many there are afterwards.
  std::size_t add(TraceInbox& inbox) {
    const std::lock_guard lock(mutex_);
    inboxes_.push_back(&inbox);
    return inboxes_.size();
  }
  std::size_t remove(TraceInbox& inbox) {
    const std::lock_guard lock(mutex_);
    std::erase(inboxes_, &inbox);
    return inboxes_.size();
  }

  bool follow(const std::string& app) {
    const std::lock_guard lock(mutex_);
    return std::ranges::count(inboxes_, app, &TraceInbox::app) > 0;
  }

  void post(const std::string& app, const Sighting& sighting) {
    const std::lock_guard lock(mutex_);
    for (TraceInbox* inbox : inboxes_) {
      if (inbox->app != app) continue;
      if (inbox->waiting.size() < kMostWaitingEvents) {
        inbox->waiting.push_back(sighting);
      } else {
        ++inbox->dropped;
      }
    }
  }

  TraceInbox empty(TraceInbox& inbox) {
    const std::lock_guard lock(mutex_);
    return {inbox.app, std::exchange(inbox.waiting, {}), std::exchange(inbox.dropped, 0)};
  }

 private:
  std::mutex mutex_;
  std::vector<TraceInbox*> inboxes_;
};

TraceInboxes& trace_inboxes() {
  static auto& inboxes = *new TraceInboxes;
  return inboxes;
}

Sighting sighting_of(JNIEnv* env, jclass own, const LoaderOwner& owner) {
  Sighting sighting;
  sighting.event.generation = owner.generation;
  sighting.event.name = name_of_class(env, own);
  sighting.event.place = place_of_class(env, own);
  sighting.follow(env, own);
  return sighting;
}

// For what the five steps never see: pages, proxies and lambdas.
void JNICALL on_class_load(jvmtiEnv*, JNIEnv* env, jthread, jclass type) {
  try {
    const std::optional<LoaderOwner> owner = owner_of_class(env, type);
    if (!owner || !trace_inboxes().follow(owner->app)) return;
    const auto logic = owner->is_beneath ? nullptr : logic_of_loader(owner->loader_id);
    if (logic && logic->own_class(name_of_class(env, type))) return;
    trace_inboxes().post(owner->app, sighting_of(env, type, *owner));
  } catch (const std::exception&) {
    return;  // The JVM is out of memory or stack, and the load must go on without its line.
  }
}

// The JVM sends its events only while there is a trace.
void switch_tracing(TraceInbox& inbox, bool on) {
  static jvmtiEnv* const tools = [] {
    jvmtiEnv* created = core::new_jvmti();
    jvmtiEventCallbacks callbacks{};
    callbacks.ClassLoad = on_class_load;
    core::require(created->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
    return created;
  }();
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const bool any = (on ? trace_inboxes().add(inbox) : trace_inboxes().remove(inbox)) > 0;
  any_class_trace = any;
  tools->SetEventNotificationMode(any ? JVMTI_ENABLE : JVMTI_DISABLE, JVMTI_EVENT_CLASS_LOAD,
                                  nullptr);
}

}  // namespace

delegation::Answer trace_search(JNIEnv* env, jobject loader, const std::string& name,
                                const std::function<delegation::Answer()>& search) {
  const std::optional<LoaderOwner> owner = owner_of_loader(env, loader);
  if (!owner || !trace_inboxes().follow(owner->app)) return search();

  Sighting sighting;
  ClassEvent& event = sighting.event;
  event.generation = owner->generation;
  event.name = name;
  const auto began = std::chrono::steady_clock::now();
  const auto end_with = [&](ClassEvent::Kind kind) {
    event.kind = kind;
    event.time = std::chrono::system_clock::now();
    event.duration =
        duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - began);
  };
  delegation::Answer answer;
  try {
    answer = search();
  } catch (...) {
    end_with(ClassEvent::Kind::failure);
    trace_inboxes().post(owner->app, sighting);
    throw;
  }
  end_with(answer ? ClassEvent::Kind::load : ClassEvent::Kind::miss);
  if (answer) {
    auto* const type = static_cast<jclass>(answer.type);
    event.step = answer.step;
    event.place = place_of_class(env, type);
    if (answer.step == delegation::Step::self) sighting.follow(env, type);
  }
  trace_inboxes().post(owner->app, sighting);
  return answer;
}

struct ClassTrace::State {
  explicit State(const std::string& app) : inbox{app, {}} { switch_tracing(inbox, true); }
  State(const State&) = delete;
  ~State() { switch_tracing(inbox, false); }

  // False if it was known. The JVM tells of a class again when another loader first uses it.
  bool remember(const Sighting& sighting) {
    return alive.try_emplace({sighting.event.name, sighting.identity}, sighting).second;
  }

  TraceInbox inbox;
  std::map<std::pair<std::string, jint>, Sighting> alive;
};

ClassTrace::ClassTrace(const std::string& app) {
  JNIEnv* env = core::attach();
  owner_of_loader(env, nullptr);  // Its first call loads classes, which must not come back to it.
  state_ = std::make_unique<State>(app);
  each_app_class(env, [&](jclass type, const LoaderOwner& owner) {
    if (owner.app == app) state_->remember(sighting_of(env, type, owner));
  });
}

ClassTrace::~ClassTrace() = default;

ClassTrace::Batch ClassTrace::take() {
  JNIEnv* env = core::attach();
  TraceInbox news = trace_inboxes().empty(state_->inbox);
  Batch batch{{}, news.dropped};
  for (Sighting& sighting : news.waiting) {
    const bool is_new = sighting.type && state_->remember(sighting);
    if (is_new || sighting.event.duration) batch.events.push_back(std::move(sighting.event));
  }
  std::erase_if(state_->alive, [&](const auto& entry) {
    const Sighting& known = entry.second;
    if (!known.type->collected(env)) return false;
    ClassEvent& event = batch.events.emplace_back();
    event.kind = ClassEvent::Kind::unload;
    event.generation = known.event.generation;
    event.name = known.event.name;
    event.place = known.event.place;
    return true;
  });
  return batch;
}

}  // namespace cattery::bridge
