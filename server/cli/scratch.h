#pragma once

#include <sys/types.h>

#include <filesystem>

namespace cattery::cli {

// A private folder under $TMPDIR that goes when this does, or when the process ends in any way.
class Scratch {
 public:
  // The process must have no other thread. Throws std::system_error.
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lifeline_ = -1;  // When it closes, the sweeper removes the folder.
  pid_t sweeper_ = 0;
};

}  // namespace cattery::cli
