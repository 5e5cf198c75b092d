#include "server/http/backlog.h"

#include <algorithm>

namespace cattery::http {

void Backlog::add(std::string_view text) {
  if (text.empty()) return;
  const bool being_taken = parts_.size() == 1 && text_taken_ > 0;
  if (empty() || being_taken || parts_.back().length > 0) parts_.emplace_back();
  parts_.back().text.append(text);
}

void Backlog::add(OpenFile file, std::vector<FilePart> parts) {
  std::erase_if(parts, [](const FilePart& part) { return part.text.empty() && part.length == 0; });
  if (!parts.empty()) file_ = std::move(file);
  std::ranges::move(parts, std::back_inserter(parts_));
}

std::optional<std::size_t> Backlog::take(std::span<char> into) {
  std::span<char> room = into;
  while (!empty() && !room.empty()) {
    FilePart& part = parts_.front();
    std::size_t size = part.text.copy(room.data(), room.size(), text_taken_);
    text_taken_ += size;
    if (size == 0) {
      const ssize_t read = ::pread(file_.get(), room.data(), std::min(room.size(), part.length),
                                   static_cast<off_t>(part.offset));
      if (read <= 0) return std::nullopt;
      size = read;
      part.offset += size;
      part.length -= size;
    }
    room = room.subspan(size);
    if (text_taken_ < part.text.size() || part.length > 0) continue;
    parts_.erase(parts_.begin());
    text_taken_ = 0;
  }
  if (empty()) file_ = OpenFile();
  return into.size() - room.size();
}

}  // namespace cattery::http
