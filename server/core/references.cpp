#include "server/core/references.h"

#include <atomic>
#include <memory>
#include <stdexcept>

namespace cattery::core {
namespace {

struct Undeleted {
  jobject reference;
  Deleter deleter;
  Undeleted* next;
};

std::atomic<Undeleted*> undeleted = nullptr;

}  // namespace

void delete_reference(jobject reference, Deleter deleter) noexcept {
  try {
    JNIEnv* env = attach();
    (env->*deleter)(reference);
    for (Undeleted* rest = undeleted ? undeleted.exchange(nullptr) : nullptr; rest;) {
      const std::unique_ptr<Undeleted> first(std::exchange(rest, rest->next));
      (env->*first->deleter)(first->reference);
    }
  } catch (const std::runtime_error&) {
    auto* left = new (std::nothrow) Undeleted{reference, deleter, undeleted};
    while (left && !undeleted.compare_exchange_weak(left->next, left)) continue;
  }
}

}  // namespace cattery::core
