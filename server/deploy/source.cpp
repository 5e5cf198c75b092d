#include "server/deploy/source.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <csignal>
#include <thread>

#include "server/deploy/app_name.h"
#include "server/deploy/files.h"
#include "server/http/open_file.h"

namespace cattery::deploy {
namespace {

std::string stamp_of(const struct stat& status) {
  // A copy may keep the size and the modification time, but no program can set the change time.
  return fmt::format("{}-{}-{}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::string deep_stamp(const fs::path& root) {
  if (!fs::is_directory(root)) return shallow_stamp(root);
  boost::crc_optimal<64, 0x42f0e1eba9ea3693> sum;
  for (const fs::path& path : list_below(root)) {
    // A folder's own times also move when a file comes and goes again.
    const std::string line =
        path.string() + (fs::is_directory(root / path) ? "/" : shallow_stamp(root / path));
    sum.process_bytes(line.data(), line.size());
  }
  return fmt::format("{:016x}", sum.checksum());
}

// The kernel refuses a read lease on a file that is open for writing. It gives leases only to a
// file's owner and to root, so for other users the answer is no.
bool is_open_for_writing(const fs::path& path) {
  const http::OpenFile file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) return false;
  // A writer that comes during the lease raises a signal, by default one that ends the process.
  ::fcntl(file.get(), F_SETSIG, SIGURG);
  if (::fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0 || errno != EAGAIN) return false;
  // Network file systems refuse any lease that their server has not delegated to them.
  constexpr std::array<std::int64_t, 3> kRemote{NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC,
                                                SMB2_SUPER_MAGIC};
  struct statfs volume{};
  return ::fstatfs(file.get(), &volume) == 0 && !std::ranges::count(kRemote, volume.f_type);
}

}  // namespace

std::map<std::string, std::vector<fs::path>> list_sources(const fs::path& webapps,
                                                          std::string_view prefix) {
  std::map<std::string, std::vector<fs::path>> sources;
  // Each of hundreds of apps looks for itself, so the others' names must cost next to nothing.
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(webapps.c_str()), ::closedir);
  if (!folder && errno == ENOENT) return sources;
  const auto unreadable = [&] {
    return std::system_error(errno, std::generic_category(), webapps.string() + " cannot be read");
  };
  if (!folder) throw unreadable();
  std::vector<std::pair<bool, fs::path>> entries;
  for (errno = 0; const dirent* entry = ::readdir(folder.get()); errno = 0) {
    if (!std::string_view(entry->d_name).starts_with(prefix)) continue;
    std::error_code gone;
    const fs::file_status status = fs::status(webapps / entry->d_name, gone);
    if (fs::is_directory(status) || fs::is_regular_file(status))
      entries.emplace_back(fs::is_directory(status), webapps / entry->d_name);
  }
  if (errno != 0) throw unreadable();
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    const std::string first = version_of(a.second);
    const std::string second = version_of(b.second);
    return first == second ? a < b : is_earlier_version(second, first);
  });
  for (const auto& [is_folder, path] : entries) {
    if (auto name = app_name_of(path.filename().string(), is_folder))
      sources[*name].push_back(path);
  }
  return sources;
}

std::string shallow_stamp(const fs::path& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  return stamp_of(status);
}

// A file server's clock may be ahead of ours.
std::chrono::milliseconds left_since_change(const fs::path& path, std::chrono::milliseconds rest) {
  using namespace std::chrono;
  struct stat status{};
  ::stat(path.c_str(), &status);
  const system_clock::time_point changed(seconds(status.st_ctim.tv_sec) +
                                         nanoseconds(status.st_ctim.tv_nsec));
  return std::clamp(ceil<milliseconds>(changed + rest - system_clock::now()), 0ms, rest);
}

std::string label_of(const fs::path& entry) {
  return entry.filename().string() + (fs::is_directory(entry) ? "/" : "");
}

std::string put_and_stamp(Draft& draft) {
  const http::OpenFile file(::open(draft.path().c_str(), O_RDONLY | O_CLOEXEC));
  draft.put_in_place();
  struct stat status{};
  ::fstat(file.get(), &status);
  return stamp_of(status);
}

Source::Source(fs::path entry) : path(std::move(entry)), stamp(deep_stamp(path)) {}

bool Source::is_arriving() const {
  if (!fs::is_directory(path)) return is_open_for_writing(path);
  // The watcher waits for that too, but a start, a reload or a late turn may come at any moment.
  std::this_thread::sleep_for(left_of(kRestOfFolder));
  if (has_changed()) return true;
  std::vector<fs::path> files = list_below(path);
  std::erase_if(files, [this](const fs::path& file) { return fs::is_directory(path / file); });
  return files.empty() || std::ranges::any_of(files, [this](const fs::path& file) {
           return is_open_for_writing(path / file);
         });
}

bool Source::has_changed() const { return deep_stamp(path) != stamp; }

std::chrono::milliseconds Source::left_of(std::chrono::milliseconds rest) const {
  std::chrono::milliseconds left = left_since_change(path, rest);
  for (const fs::path& below : list_below(path)) {
    left = std::max(left, left_since_change(path / below, rest));
  }
  return left;
}

}  // namespace cattery::deploy
