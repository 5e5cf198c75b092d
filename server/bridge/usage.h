#pragma once

#include <jni.h>

#include <chrono>
#include <string>

// Charges CPU time and allocation to apps. The server's threads serve every app, so each call on
// them is metered. Any other thread is read when it ends and when the figures are asked for, and is
// charged to the app whose context loader it has then.
namespace cattery::bridge {

struct Account;

// Once, at boot.
void start_metering(JNIEnv* env);

// It lasts until the process ends.
Account& account_of(const std::string& app);

// The calling thread works for that app alone, whatever its context loader.
void dedicate_thread(Account& account);

// For the time of one call into an app, on a thread of the server's.
class Metered {
 public:
  Metered(JNIEnv* env, Account& account);
  Metered(const Metered&) = delete;
  ~Metered();

 private:
  JNIEnv* env_;
  Account& account_;
  std::chrono::steady_clock::time_point began_;
};

}  // namespace cattery::bridge
