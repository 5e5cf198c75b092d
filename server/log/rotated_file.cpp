#include "server/log/rotated_file.h"

#include <pthread.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <sys/stat.h>

#include <utility>

#include "server/log/log.h"

namespace cattery::log {
namespace {

constexpr auto kBetweenBatches = std::chrono::milliseconds(100);
constexpr std::size_t kMostWaiting = 64 << 20;

// 0 if there is no such file.
std::uint64_t inode_of(const std::filesystem::path& file) {
  struct stat status{};
  return ::stat(file.c_str(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

RotatedFile::RotatedFile(std::filesystem::path file, std::uint64_t size, std::size_t kept)
    : file_(std::move(file)), size_(size), kept_(kept) {
  open();
  writer_ = std::jthread([this](const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "log-writer");
    while (!stop.stop_requested()) {
      {
        std::unique_lock lock(mutex_);
        has_lines_.wait(lock, stop, [this] { return !waiting_.empty(); });
      }
      flush();
      std::this_thread::sleep_for(kBetweenBatches);
    }
  });
}

RotatedFile::~RotatedFile() {
  writer_ = {};
  flush();
}

void RotatedFile::open() {
  sink_.reset();
  try {
    sink_ = std::make_shared<spdlog::sinks::rotating_file_sink_st>(file_, size_, kept_);
  } catch (const spdlog::spdlog_ex& error) {
    throw std::runtime_error(error.what());
  }
  inode_ = inode_of(file_);
  sink_->set_formatter(
      std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
}

void RotatedFile::append(std::string_view lines) {
  const std::lock_guard lock(mutex_);
  if (waiting_.size() > kMostWaiting) {
    has_overflowed_ = true;
    return;
  }
  if (waiting_.empty()) has_lines_.notify_one();
  waiting_.append(lines);
}

void RotatedFile::flush() {
  const std::lock_guard turn(writing_);
  std::unique_lock lock(mutex_);
  const std::string batch = std::exchange(waiting_, {});
  const bool has_overflowed = std::exchange(has_overflowed_, false);
  lock.unlock();
  if (batch.empty()) return;
  try {
    // The name may stand for another file by now, as after logrotate.
    if (!sink_ || inode_of(file_) != inode_) open();
    write_out(batch);
  } catch (const std::exception& error) {
    sink_.reset();
    return note_loss(error.what());
  }
  if (has_overflowed) return note_loss("the disk is too slow for it");
  if (std::exchange(is_losing_, false)) info("{} is written again.", file_.string());
}

// The sink rotates between pieces, so each is whole lines, and small beside a file.
void RotatedFile::write_out(std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view piece =
        lines.substr(0, std::min(lines.find('\n', size_ / 16), lines.size() - 1) + 1);
    sink_->log({"", spdlog::level::info, piece});
    lines.remove_prefix(piece.size());
  }
  sink_->flush();
}

void RotatedFile::note_loss(std::string_view cause) {
  if (!std::exchange(is_losing_, true)) error("{} is losing lines: {}", file_.string(), cause);
}

}  // namespace cattery::log
