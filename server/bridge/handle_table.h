#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cattery::bridge {

// Gives Java an id for a C++ object, in place of its address. An id is never used again, so one
// kept past its object's end finds nothing; 0 is never an id. Any thread may use the table.
template <typename T>
class HandleTable {
 public:
  std::int64_t insert(std::shared_ptr<T> object) {
    const std::int64_t id = next_id_.fetch_add(1, std::memory_order_relaxed);
    Shard& shard = shard_of(id);
    const std::lock_guard lock(shard.mutex);
    shard.objects.emplace(id, std::move(object));
    return id;
  }

  std::shared_ptr<T> find(std::int64_t id) {
    Shard& shard = shard_of(id);
    const std::lock_guard lock(shard.mutex);
    const auto found = shard.objects.find(id);
    return found == shard.objects.end() ? nullptr : found->second;
  }

  // Returns the object, so that its destructor runs outside the lock.
  std::shared_ptr<T> remove(std::int64_t id) {
    Shard& shard = shard_of(id);
    const std::lock_guard lock(shard.mutex);
    auto node = shard.objects.extract(id);
    return node ? std::move(node.mapped()) : nullptr;
  }

  std::vector<std::shared_ptr<T>> all() {
    std::vector<std::shared_ptr<T>> objects;
    for (Shard& shard : shards_) {
      const std::lock_guard lock(shard.mutex);
      for (const auto& [id, object] : shard.objects) objects.push_back(object);
    }
    return objects;
  }

  // Removes and returns the objects for which `wanted`, called under a lock, holds.
  template <typename Predicate>
  std::vector<std::shared_ptr<T>> remove_if(Predicate wanted) {
    std::vector<std::shared_ptr<T>> removed;
    for (Shard& shard : shards_) {
      const std::lock_guard lock(shard.mutex);
      std::erase_if(shard.objects, [&](const auto& entry) {
        if (!wanted(*entry.second)) return false;
        removed.push_back(entry.second);
        return true;
      });
    }
    return removed;
  }

 private:
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<std::int64_t, std::shared_ptr<T>> objects;
  };

  Shard& shard_of(std::int64_t id) {
    return shards_[static_cast<std::uint64_t>(id) % shards_.size()];
  }

  std::atomic<std::int64_t> next_id_ = 1;
  std::array<Shard, 16> shards_;
};

}  // namespace cattery::bridge
