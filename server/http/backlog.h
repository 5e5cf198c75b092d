#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/http/message.h"
#include "server/http/open_file.h"

namespace cattery::http {

// Bytes that wait to be encrypted, framed or compressed. A file is read only as they are taken.
// Not for two threads at once.
class Backlog {
 public:
  void add(std::string_view text);
  // At most once before it is empty again.
  void add(OpenFile file, std::vector<FilePart> parts);

  // Moves the oldest bytes to `into`, and says how many. Nothing if the file cannot be read.
  std::optional<std::size_t> take(std::span<char> into);

  bool empty() const { return parts_.empty(); }

 private:
  std::vector<FilePart> parts_;
  std::size_t text_taken_ = 0;  // Of the first part.
  OpenFile file_;
};

}  // namespace cattery::http
