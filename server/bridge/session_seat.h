#pragma once

#include <jni.h>

#include <cstdint>
#include <memory>

#include "server/bridge/app_plan.h"

namespace cattery::bridge {

// One generation's place at its app's sessions::Ledger, and the natives through which its Java side
// reaches that.
class SessionSeat {
 public:
  // Once, at boot.
  static void bind(JNIEnv* env, jobject container);

  explicit SessionSeat(const AppPlan& plan);
  SessionSeat(const SessionSeat&) = delete;
  ~SessionSeat();

  // What Java knows it by.
  std::int64_t id() const { return id_; }

  // From now on `application` has a part in the app's sessions. Runs none of the app's code, and
  // does not keep it alive.
  void join(JNIEnv* env, jobject application) const;
  // Does nothing if Java has left already, as it does once it has handed on its sessions.
  void leave() const;

  struct State;

 private:
  std::shared_ptr<State> state_;
  std::int64_t id_;
};

}  // namespace cattery::bridge
