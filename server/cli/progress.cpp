#include "server/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <string>

namespace cattery::cli {
namespace {

constexpr auto kBetweenDrawings = std::chrono::milliseconds(100);
constexpr auto kBetweenLines = std::chrono::seconds(2);
constexpr const char* kClearLine = "\r\033[K";

}  // namespace

Progress::Progress() : is_terminal_(::isatty(STDERR_FILENO) == 1) {
  if (!is_terminal_) next_ = std::chrono::steady_clock::now() + kBetweenLines;
}

Progress::~Progress() {
  if (is_terminal_ && has_shown_) std::fputs(kClearLine, stderr);
}

void Progress::show(std::uint64_t sent, std::uint64_t size) {
  constexpr double kMegabyte = 1 << 20;
  constexpr int kBarWidth = 20;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_ && !(sent == size && has_shown_)) return;
  next_ = now + (is_terminal_ ? kBetweenDrawings : kBetweenLines);
  has_shown_ = true;
  const std::string text = fmt::format(
      "[{:{}}] {:3}%  {:.1f} of {:.1f} MB sent{}", std::string(sent * kBarWidth / size, '#'),
      kBarWidth, sent * 100 / size, static_cast<double>(sent) / kMegabyte,
      static_cast<double>(size) / kMegabyte, sent == size ? "; the server is at work" : "");
  std::fputs((is_terminal_ ? kClearLine + text : text + "\n").c_str(), stderr);
}

}  // namespace cattery::cli
