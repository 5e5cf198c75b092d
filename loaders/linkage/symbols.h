#pragma once

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstddef>
#include <memory_resource>
#include <mutex>
#include <string_view>

namespace cattery::linkage {

// A name or a descriptor that is stored once, so two are equal if their addresses are. It is valid
// as long as its Symbols.
class Symbol {
 public:
  Symbol() = default;

  explicit operator bool() const { return stored_ != nullptr; }
  bool operator==(const Symbol&) const = default;
  std::string_view text() const { return stored_->text; }
  // Of the text, so it is the same in each run.
  std::size_t hash() const { return stored_->hash; }

  friend std::size_t hash_value(Symbol symbol) {
    return reinterpret_cast<std::size_t>(symbol.stored_);
  }

 private:
  friend class Symbols;
  struct Stored {
    std::size_t hash;
    std::string_view text;
  };

  explicit Symbol(const Stored* stored) : stored_(stored) {}

  const Stored* stored_ = nullptr;
};

// Any thread may use it.
class Symbols {
 public:
  Symbol of(std::string_view text);

 private:
  using Stored = Symbol::Stored;
  struct Hash {
    std::size_t operator()(const Stored* stored) const { return stored->hash; }
  };
  struct Equal {
    bool operator()(const Stored* a, const Stored* b) const { return a->text == b->text; }
  };
  struct Shard {
    std::mutex mutex;
    std::pmr::monotonic_buffer_resource memory;
    boost::unordered_flat_set<const Stored*, Hash, Equal> stored;
  };

  std::array<Shard, 64> shards_;
};

}  // namespace cattery::linkage
