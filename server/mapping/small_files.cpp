#include "server/mapping/small_files.h"

#include <fstream>
#include <mutex>

namespace cattery::mapping {
namespace {

constexpr std::uint64_t kLargestSmallFile = 32 << 10;
constexpr std::size_t kSmallFilesBudget = 16 << 20;

std::atomic<std::size_t> small_files_bytes = 0;

std::size_t cost_of(const std::shared_ptr<const SmallFiles::Copy>& copy) {
  constexpr std::size_t kBesideContent = 512;
  return copy ? copy->content.size() + kBesideContent : 0;
}

// File times are coarse, so a second write that follows soon may leave the time as it was.
bool has_settled(const Resource& resource) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return now - std::chrono::nanoseconds(resource.written_ns) > std::chrono::seconds(2);
}

}  // namespace

SmallFiles::~SmallFiles() {
  for (const auto& [path, copy] : copies_) small_files_bytes -= cost_of(copy);
}

std::shared_ptr<const SmallFiles::Copy> SmallFiles::find(std::string_view path,
                                                         const WebRoot& root) {
  std::shared_lock lock(mutex_);
  const auto found = copies_.find(path);
  if (found == copies_.end()) return nullptr;
  std::shared_ptr<const Copy> copy = found->second;
  lock.unlock();

  const auto now = std::chrono::steady_clock::now();
  if (now - copy->checked.load() < std::chrono::milliseconds(1)) return copy;
  if (root.find(path) != copy->resource) {
    replace(path, nullptr);
    return nullptr;
  }
  copy->checked = now;
  return copy;
}

void SmallFiles::offer(std::string_view path, const Resource& resource,
                       const http::ResponseHead& head) {
  if (resource.size > kLargestSmallFile || !has_settled(resource)) return;
  if (small_files_bytes + resource.size > kSmallFilesBudget) return;
  const auto copy = std::make_shared<Copy>();
  copy->head = head;
  copy->resource = resource;
  copy->content.resize(resource.size);
  if (std::ifstream(resource.file).read(copy->content.data(), std::ssize(copy->content)))
    replace(path, copy);
}

void SmallFiles::replace(std::string_view path, std::shared_ptr<const Copy> copy) {
  const std::lock_guard lock(mutex_);
  if (const auto old = copies_.extract(std::string(path)))
    small_files_bytes -= cost_of(old.mapped());
  small_files_bytes += cost_of(copy);
  if (copy) copies_.emplace(path, std::move(copy));
}

}  // namespace cattery::mapping
