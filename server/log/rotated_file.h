#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace spdlog::sinks {
class sink;
}

namespace cattery::log {

// A log file that a thread of its own writes in batches, so that no caller waits for the disk. When
// NAME.log is full it becomes NAME.1.log, that one NAME.2.log, and so on. Any thread may use it.
class RotatedFile {
 public:
  // `kept` full files stay. Throws std::runtime_error if the file cannot be opened.
  RotatedFile(std::filesystem::path file, std::uint64_t size, std::size_t kept);
  ~RotatedFile();

  // Whole lines. While the disk is far behind they are dropped, and the server's log says so.
  void append(std::string_view lines);
  // Writes what is waiting, on this thread.
  void flush();

 private:
  void open();
  void write_out(std::string_view lines);
  void note_loss(std::string_view cause);

  const std::filesystem::path file_;
  const std::uint64_t size_;
  const std::size_t kept_;

  std::mutex writing_;  // For the next three.
  std::shared_ptr<spdlog::sinks::sink> sink_;
  std::uint64_t inode_ = 0;
  bool is_losing_ = false;

  std::mutex mutex_;  // For the next two.
  std::string waiting_;
  bool has_overflowed_ = false;
  std::condition_variable_any has_lines_;
  std::jthread writer_;
};

}  // namespace cattery::log
