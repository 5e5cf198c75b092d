#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "server/unload/ownership.h"

namespace cattery::unload {

struct Frame {
  Owner owner;
  Object type;
};

// A Java thread, platform or virtual.
class Thread {
 public:
  // All that are alive, but for the calling one.
  static std::vector<Thread> all();

  explicit Thread(Object object) : object_(std::move(object)) {}

  const Object& object() const { return object_; }
  std::string name() const;
  bool is_virtual() const { return object_.is_a("java.lang.BaseVirtualThread"); }
  bool is_alive() const { return object_.ask("isAlive", "()Z") != 0; }
  // Whether it came from native code, as the server's own threads do.
  bool is_attached() const;

  // The top of the stack comes first. Runs no Java code.
  std::vector<Frame> frames(Ownership& ownership) const;
  bool runs_code_of(Owner owner, Ownership& ownership) const;

  void interrupt() const { object_.call("interrupt", "()V"); }
  // As interrupt(), but it runs no Java code, and so closes no channel.
  void raise_interrupt_flag() const;
  // Has it throw `error` where it is, if it can. Runs no Java code.
  bool throw_in(const Object& error) const;

 private:
  Object object_;
};

// Holds a thread still, so that what its stack shows stays true. Meanwhile the caller must run no
// Java code that could take a lock. Under a debugger, which has the sole right to suspend, the
// thread runs on.
class Suspension {
 public:
  explicit Suspension(Thread thread);
  Suspension(const Suspension&) = delete;
  ~Suspension();

 private:
  std::unique_lock<std::mutex> turn_;  // Or two threads might suspend each other.
  Thread thread_;
  bool suspended_;
};

}  // namespace cattery::unload
