#include "loaders/linkage/symbols.h"

#include <algorithm>

#include "loaders/classfile/names.h"

namespace cattery::linkage {

Symbol Symbols::of(std::string_view text) {
  // A class file spells a supplementary character otherwise than a file's name does.
  const std::string respelt = text.find('\xED') == text.npos ? "" : classfile::to_utf8(text);
  if (!respelt.empty()) text = respelt;
  const Stored wanted{std::hash<std::string_view>()(text), text};
  Shard& shard = shards_[wanted.hash % shards_.size()];
  const std::lock_guard lock(shard.mutex);
  if (const auto found = shard.stored.find(&wanted); found != shard.stored.end()) {
    return Symbol(*found);
  }
  void* room = shard.memory.allocate(sizeof(Stored) + text.size(), alignof(Stored));
  char* copy = static_cast<char*>(room) + sizeof(Stored);
  std::ranges::copy(text, copy);
  return Symbol(*shard.stored.insert(new (room) Stored{wanted.hash, {copy, text.size()}}).first);
}

}  // namespace cattery::linkage
