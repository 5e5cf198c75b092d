#pragma once

#include <jni.h>

#include <memory>

#include "server/bridge/app_plan.h"
#include "server/bridge/session_census.h"
#include "server/http/exchange.h"

namespace cattery::bridge {

// The running servlet context of one generation.
class ServletApp {
 public:
  // Once, at boot: finds our Java classes in `container` and binds their native methods.
  static void bind(JNIEnv* env, jobject container);

  // Runs the app's initializers, listeners, filters and start-up servlets on this thread. If one
  // fails, stops what had started and throws std::runtime_error with the reason.
  ServletApp(JNIEnv* env, const AppPlan& plan, jobject loader);

  // After stop(), or a failed start, nothing of ours refers to the app's objects.
  ~ServletApp();

  // Gives it the sessions of earlier generations, and their place among the other apps. Once, when
  // it is certain to serve.
  void take_sessions(JNIEnv* env);

  // Takes a request whose path is the context path or below it. As for any http::Handler, it is
  // called on a loop's thread and does not block. The ServletApp outlives the exchange.
  void serve(std::shared_ptr<http::Exchange> exchange);

  // For any thread. It runs none of the app's code.
  SessionCensus count_sessions(JNIEnv* env) const;

  // Starts to close the upgraded connections, which would never drain. Any thread may call it, and
  // it does not wait.
  void retire(JNIEnv* env, bool is_replaced);

  // Aborts the exchanges that are still open, hands on the sessions, then destroys the app's
  // servlets, filters and listeners on this thread. What they throw is logged.
  void stop(JNIEnv* env);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace cattery::bridge
