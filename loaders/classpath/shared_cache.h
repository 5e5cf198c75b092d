#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace cattery::classpath {

// Makes each key's value once for all who use it at the same time, and keeps none alive. Any thread
// may use it.
template <typename Key, typename Value>
class SharedCache {
 public:
  // Others who ask for `key` wait while `make` runs.
  template <typename Make>
  std::shared_ptr<const Value> get(const Key& key, Make make) {
    const std::shared_ptr<Slot> slot = slot_of(key);
    const std::lock_guard lock(slot->mutex);
    if (!slot->value) slot->value = make();
    return {slot, slot->value.get()};
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<const Value> value;
  };

  std::shared_ptr<Slot> slot_of(const Key& key) {
    const std::lock_guard lock(mutex_);
    if (slots_.size() >= sweep_at_) {
      std::erase_if(slots_, [](const auto& each) { return each.second.expired(); });
      sweep_at_ = 2 * slots_.size() + 1;
    }
    std::weak_ptr<Slot>& known = slots_[key];
    std::shared_ptr<Slot> slot = known.lock();
    if (!slot) known = slot = std::make_shared<Slot>();
    return slot;
  }

  std::mutex mutex_;
  std::map<Key, std::weak_ptr<Slot>> slots_;
  std::size_t sweep_at_ = 0;
};

}  // namespace cattery::classpath
