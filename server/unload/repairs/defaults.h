#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/unload/remains.h"

// The process-wide defaults that an app can replace, and their repair.
namespace cattery::unload::repairs {

// One for each repair.
enum class Defaults { streams, network, security, exception_handler, locale, builders, signals };

struct DefaultValue {
  Object object;
  // For a signal, what the kernel has.
  void (*signal_handler)(int) = nullptr;
  int signal_flags = 0;

  bool operator==(const DefaultValue& other) const {
    return object == other.object && signal_handler == other.signal_handler;
  }
};

struct Default {
  Defaults group;
  std::string name;  // As a report says it.
  // Reading initialises nothing.
  std::function<DefaultValue()> read;
  // Takes a null object for the JDK's own default.
  std::function<void(const DefaultValue&)> write;
  // Whether the JDK has set this value by itself, on first use.
  std::function<bool(const Object&)> is_stock;
  // Apps set it to plain JDK objects, so a change during an app's start counts as that app's.
  bool follows_starts = false;
};

const std::vector<Default>& all_defaults();

void restore_defaults(Defaults group, Remains& remains);

template <Defaults group>
void restore(Remains& remains) {
  restore_defaults(group, remains);
}

// Takes the app out of the history, which would otherwise pin it. Follows the repairs above.
void forget_defaults(Remains& remains);

}  // namespace cattery::unload::repairs
