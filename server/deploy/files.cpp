#include "server/deploy/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <system_error>

#include "server/http/open_file.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

[[noreturn]] void fail_on(const fs::path& file, std::string_view verb, int error = errno) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("{} cannot be {}", file.string(), verb));
}

void copy_one_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
  if (error) fail_on(from, "copied to " + to.string(), error.value());
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  fs::last_write_time(to, fs::last_write_time(from));
}

bool same_file_content(const fs::path& a, const fs::path& b) {
  if (fs::is_directory(a) || fs::is_directory(b)) return fs::is_directory(a) && fs::is_directory(b);
  if (fs::file_size(a) != fs::file_size(b)) return false;
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  std::array<char, 32 << 10> one{};
  std::array<char, 32 << 10> other{};
  while (first && one == other) {
    first.read(one.data(), one.size());
    second.read(other.data(), other.size());
  }
  return first.eof() && second.eof() && one == other;
}

void sync_with(const fs::path& path, int (*sync)(int)) {
  const http::OpenFile file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || sync(file.get()) != 0) fail_on(path, "written");
}

template <typename Write>
void replace(const fs::path& file, Write write) {
  const fs::path draft = file.parent_path() / ("." + file.filename().string() + ".new");
  try {
    write(draft);
    sync_with(draft, ::fsync);
    fs::rename(draft, file);
  } catch (const std::exception&) {
    discard_tree(draft);
    throw;
  }
  sync_with(file.parent_path(), ::fsync);
}

}  // namespace

std::vector<fs::path> list_below(const fs::path& root) {
  std::vector<fs::path> paths;
  if (!fs::is_directory(root)) return paths;
  for (const auto& entry :
       fs::recursive_directory_iterator(root, fs::directory_options::follow_directory_symlink)) {
    if (entry.is_directory() || entry.is_regular_file()) {
      paths.push_back(entry.path().lexically_relative(root));
    }
  }
  std::ranges::sort(paths);
  return paths;
}

void copy_tree(const fs::path& from, const fs::path& to) {
  if (!fs::is_directory(from)) return copy_one_file(from, to);
  fs::create_directories(to);
  for (const fs::path& path : list_below(from)) {
    if (fs::is_directory(from / path)) {
      fs::create_directory(to / path);
    } else {
      copy_one_file(from / path, to / path);
    }
  }
}

bool same_content(const fs::path& a, const fs::path& b) {
  const std::vector<fs::path> paths = list_below(a);
  const auto same = [&](const fs::path& path) { return same_file_content(a / path, b / path); };
  return same_file_content(a, b) && paths == list_below(b) && std::ranges::all_of(paths, same);
}

void sync_tree(const fs::path& root) {
  // One wait for the whole file system is far shorter than one for each of a folder's files.
  sync_with(root, fs::is_directory(root) ? ::syncfs : ::fsync);
  sync_with(root.parent_path(), ::fsync);
}

void discard_tree(const fs::path& root) noexcept {
  std::error_code error;
  fs::remove_all(root, error);
  if (error) log::warning("{} cannot be removed: {}.", root.string(), error.message());
}

void remove_for_good(const fs::path& file) {
  if (::unlink(file.c_str()) != 0) fail_on(file, "removed");
  sync_with(file.parent_path(), ::fsync);
}

std::optional<std::string> read_text(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in && errno == ENOENT) return std::nullopt;
  if (!in) fail_on(file, "read");
  return (std::ostringstream() << in.rdbuf()).str();
}

void replace_with_text(const fs::path& file, std::string_view text) {
  replace(file, [&](const fs::path& draft) {
    fs::remove(draft);
    const http::OpenFile out(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!out) fail_on(file, "written");
    while (!text.empty()) {
      const ssize_t written = ::write(out.get(), text.data(), text.size());
      if (written < 0) fail_on(file, "written");
      text.remove_prefix(written);
    }
  });
}

void replace_with_copy(const fs::path& file, const fs::path& original) {
  replace(file, [&](const fs::path& draft) { copy_one_file(original, draft); });
}

}  // namespace cattery::deploy
