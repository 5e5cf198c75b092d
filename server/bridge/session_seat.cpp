#include "server/bridge/session_seat.h"

#include <cstring>
#include <set>

#include "server/bridge/handle_table.h"
#include "server/bridge/packer.h"
#include "server/core/calls.h"
#include "server/core/values.h"
#include "server/log/log.h"
#include "server/redis/client.h"
#include "server/sessions/ledger.h"

namespace cattery::bridge {

struct SessionSeat::State {
  explicit State(const AppPlan& plan)
      : app(plan.name), generation(plan.generation), ledger(plan.sessions) {}

  // Once for each attribute, however many sessions have it.
  void warn(const std::string& attribute, std::string_view problem, std::string_view detail) {
    // Some apps make up a name for each attribute.
    constexpr std::size_t kMostWarnings = 50;
    const std::lock_guard lock(mutex);
    if (warned.size() >= kMostWarnings || !warned.emplace(attribute, problem).second) return;
    log::warning("{}: the session attribute \"{}\" {} generation {}.\n{}", app, attribute, problem,
                 generation, detail);
    if (warned.size() < kMostWarnings) return;
    log::warning("{}: generation {} names no further session attributes.", app, generation);
  }

  const std::string app;
  const int generation;
  const std::shared_ptr<sessions::Ledger> ledger;
  std::mutex mutex;
  std::set<std::pair<std::string, std::string>> warned;
};

namespace seat_natives {
namespace {

using core::from_java_string;
using Bundle = std::shared_ptr<const std::string>;
using Seat = SessionSeat::State;

// Of cattery.servlet.Sessions, which is never unloaded.
struct SessionsMethods {
  jmethodID of_application;
  jmethodID inherit;
  jmethodID offer;
  jmethodID lend;
};

SessionsMethods sessions_methods;

HandleTable<Seat>& seats() {
  // Never destroyed: the JVM's threads run on while the process exits.
  static auto* const table = new HandleTable<Seat>;
  return *table;
}

// Reads what Java's Packer wrote.
class Unpacker {
 public:
  Unpacker(JNIEnv* env, jbyteArray packed) : bytes_(core::from_java_bytes(env, packed)) {}

  bool has_more() const { return position_ < bytes_.size(); }
  std::int32_t int32() {
    std::int32_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string text() { return take(int32()); }

 private:
  std::string take(std::size_t size) {
    return bytes_.substr(std::exchange(position_, position_ + size), size);
  }

  std::string bytes_;
  std::size_t position_ = 0;
};

template <typename Body>
auto at_seat(JNIEnv* env, jlong id, Body body) {
  return core::guarded(env, [&] {
    const auto seat = seats().find(id);
    if (!seat) throw std::logic_error("This generation of the app has stopped");
    try {
      return body(*seat);
    } catch (const redis::Unavailable&) {
      throw core::Raise("cattery/servlet/StoreDown", "The session store is unavailable. Try later");
    }
  });
}

void leave(JNIEnv* env, jclass, jlong seat) {
  at_seat(env, seat, [](Seat& at) { at.ledger->leave(at.generation); });
}

jboolean has_legacy(JNIEnv* env, jclass, jlong seat) {
  return at_seat(env, seat, [](Seat& at) { return at.ledger->has_legacy(at.generation); });
}

jboolean is_discarding(JNIEnv* env, jclass, jlong seat) {
  return at_seat(env, seat, [](Seat& at) { return at.ledger->is_discarding(); });
}

jlong add(JNIEnv* env, jclass, jlong seat, jstring id, jlong created, jlong accessed,
          jlong idle_since, jint max_idle, jint users) {
  return at_seat(env, seat, [&](Seat& at) {
    return at.ledger->add(at.generation,
                          {from_java_string(env, id), created, accessed, idle_since, max_idle, {}},
                          users);
  });
}

jlong find(JNIEnv* env, jclass, jlong seat, jstring id) {
  return at_seat(env, seat, [&](Seat& at) {
    return at.ledger->find(at.generation, from_java_string(env, id));
  });
}

jlong enter(JNIEnv* env, jclass, jlong seat, jlong key) {
  return at_seat(env, seat,
                 [&](Seat& at) { return at.ledger->enter(at.generation, key).value_or(-1); });
}

jboolean exit(JNIEnv* env, jclass, jlong seat, jlong key) {
  return at_seat(env, seat, [&](Seat& at) { return at.ledger->exit(at.generation, key); });
}

void gather(JNIEnv* env, jclass, jlong seat, jlong key) {
  at_seat(env, seat, [&](Seat& at) { at.ledger->gather(at.generation, key); });
}

// As Java's SessionLink packs them.
void merge(JNIEnv* env, jclass, jlong seat, jlong key, jbyteArray packed) {
  at_seat(env, seat, [&](Seat& at) {
    std::vector<sessions::Ledger::Change> changes;
    for (Unpacker in(env, packed); in.has_more();) {
      const auto bundle = std::make_shared<const std::string>(in.text());
      for (int count = in.int32(); count > 0; --count) {
        changes.push_back({in.text(),
                           static_cast<sessions::Ledger::Cause>(in.int32()),
                           {in.text(), bundle->empty() ? nullptr : bundle}});
      }
    }
    for (const std::string& name : at.ledger->merge(at.generation, key, changes)) {
      if (at.ledger->is_shared()) {
        at.warn(name, "was changed in two places at once, and has the value from this server's",
                "Have the balancer keep each session on one server, or have requests that run at "
                "once keep their changes in separate attributes.");
      } else {
        at.warn(name, "was changed by two generations at once, and has the value from",
                "Requests that run across a swap can keep their changes in separate attributes.");
      }
    }
  });
}

jint standing(JNIEnv* env, jclass, jlong seat, jlong key) {
  return at_seat(env, seat, [&](Seat& at) {
    return static_cast<jint>(at.ledger->standing(at.generation, key));
  });
}

// As Java's Session and SessionLink read it.
jbyteArray pull(JNIEnv* env, jclass, jlong seat, jlong key) {
  return at_seat(env, seat, [&](Seat& at) -> jbyteArray {
    const auto news = at.ledger->pull(at.generation, key);
    if (!news) return nullptr;
    const sessions::State& state = news->state;
    std::map<Bundle, std::vector<std::string>> groups;
    for (const auto& [name, value] : state.attributes) groups[value.bundle].push_back(name);
    Packer packer;
    packer.text(state.id).int64(state.created).int32(state.max_idle_seconds).int64(state.accessed);
    for (const auto& [bundle, names] : groups) {
      packer.text(bundle ? std::string_view(*bundle) : "");
      packer.int32(static_cast<std::int32_t>(names.size()));
      for (const std::string& name : names) {
        const auto cause = news->changed.contains(name) ? news->changed.at(name)
                                                        : sessions::Ledger::Cause::company;
        packer.text(name).int32(static_cast<std::int32_t>(cause));
        packer.text(state.attributes.at(name).bytes);
      }
    }
    return packer.to_java(env).release();
  });
}

jboolean take_over(JNIEnv* env, jclass, jlong seat, jlong key) {
  return at_seat(env, seat, [&](Seat& at) { return at.ledger->take_over(at.generation, key); });
}

void set_id(JNIEnv* env, jclass, jlong seat, jlong key, jstring id) {
  at_seat(env, seat, [&](Seat& at) { at.ledger->set_id(key, from_java_string(env, id)); });
}

void set_max_idle(JNIEnv* env, jclass, jlong seat, jlong key, jint seconds) {
  at_seat(env, seat, [&](Seat& at) { at.ledger->set_max_idle(key, seconds); });
}

jboolean has_expired(JNIEnv* env, jclass, jlong seat, jlong key) {
  return at_seat(env, seat, [&](Seat& at) { return at.ledger->has_expired(key); });
}

jbyteArray due(JNIEnv* env, jclass, jlong seat, jboolean all) {
  return at_seat(env, seat, [&](Seat& at) {
    Packer packer;
    for (const sessions::Ledger::Key key : at.ledger->due(at.generation, all)) packer.int64(key);
    return packer.to_java(env).release();
  });
}

jboolean end(JNIEnv* env, jclass, jlong seat, jlong key, jboolean only_if_expired) {
  return at_seat(env, seat, [&](Seat& at) { return at.ledger->end(key, only_if_expired); });
}

void report(JNIEnv* env, jclass, jlong seat, jstring name, jboolean is_leaving, jstring cause) {
  at_seat(env, seat, [&](Seat& at) {
    at.warn(
        from_java_string(env, name), is_leaving ? "cannot move out of" : "cannot move into",
        from_java_string(env, cause) +
            (is_leaving ? "\nThe rest of each session moves. To keep this too, make all that it "
                          "holds Serializable or transient."
                        : "\nThe rest of each session moves. To keep this too, keep its classes "
                          "and their serialVersionUID from one release to the next."));
  });
}

template <typename... Args>
void call(JNIEnv* env, const core::Weak<>& sessions, jmethodID method, Args... args) {
  const auto target = sessions.lock(env);
  if (!target) return;
  env->CallVoidMethod(target.get(), method, args...);
  core::check(env);
}

}  // namespace
}  // namespace seat_natives

void SessionSeat::bind(JNIEnv* env, jobject container) {
  namespace natives = seat_natives;
  core::register_natives(
      env, core::load_class(env, container, "cattery/servlet/Ledger").get(),
      {{"leave", "(J)V", natives::leave},
       {"hasLegacy", "(J)Z", natives::has_legacy},
       {"isDiscarding", "(J)Z", natives::is_discarding},
       {"add", "(JLjava/lang/String;JJJII)J", natives::add},
       {"find", "(JLjava/lang/String;)J", natives::find},
       {"enter", "(JJ)J", natives::enter},
       {"exit", "(JJ)Z", natives::exit},
       {"gather", "(JJ)V", natives::gather},
       {"merge", "(JJ[B)V", natives::merge},
       {"standing", "(JJ)I", natives::standing},
       {"pull", "(JJ)[B", natives::pull},
       {"takeOver", "(JJ)Z", natives::take_over},
       {"setId", "(JJLjava/lang/String;)V", natives::set_id},
       {"setMaxIdle", "(JJI)V", natives::set_max_idle},
       {"hasExpired", "(JJ)Z", natives::has_expired},
       {"due", "(JZ)[B", natives::due},
       {"end", "(JJZ)Z", natives::end},
       {"report", "(JLjava/lang/String;ZLjava/lang/String;)V", natives::report}});
  const auto application = core::load_class(env, container, "cattery/servlet/Application");
  const auto type = core::load_class(env, container, "cattery/servlet/Sessions");
  natives::sessions_methods = {
      core::method(env, application.get(), "sessions", "()Lcattery/servlet/Sessions;"),
      core::method(env, type.get(), "inherit", "()V"),
      core::method(env, type.get(), "offer", "(Ljava/lang/String;)V"),
      core::method(env, type.get(), "lend", "(J)V")};
}

SessionSeat::SessionSeat(const AppPlan& plan)
    : state_(std::make_shared<State>(plan)), id_(seat_natives::seats().insert(state_)) {}

SessionSeat::~SessionSeat() { seat_natives::seats().remove(id_); }

void SessionSeat::join(JNIEnv* env, jobject application) const {
  using seat_natives::call;
  using seat_natives::sessions_methods;
  const auto sessions = std::make_shared<const core::Weak<>>(
      env,
      core::take(env, env->CallObjectMethod(application, sessions_methods.of_application)).get());
  const auto offer = [sessions](const std::string& id) {
    JNIEnv* caller = core::attach();
    call(caller, *sessions, sessions_methods.offer, core::to_java_string(caller, id).get());
  };
  const auto lend = [sessions](sessions::Ledger::Key key) {
    call(core::attach(), *sessions, sessions_methods.lend, static_cast<jlong>(key));
  };
  state_->ledger->join(state_->generation, {offer, lend});
  if (state_->ledger->has_legacy(state_->generation)) {
    call(env, *sessions, sessions_methods.inherit);
  }
}

void SessionSeat::leave() const { state_->ledger->leave(state_->generation); }

}  // namespace cattery::bridge
