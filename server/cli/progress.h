#pragma once

#include <chrono>
#include <cstdint>

namespace cattery::cli {

// Shows on standard error how far an upload is. A terminal has one line, which is cleared at the
// end. Anything else gets a line every two seconds, so none for a quick upload.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  ~Progress();

  void show(std::uint64_t sent, std::uint64_t size);

 private:
  const bool is_terminal_;
  bool has_shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace cattery::cli
