#include "server/deploy/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <system_error>

#include "loaders/archive/plan.h"
#include "server/http/open_file.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

// Users keep hidden files of their own in webapps/, such as .shop.old.
constexpr std::string_view kLitter = ".cattery-temp.";

[[noreturn]] void fail_on(const fs::path& file, std::string_view verb, int error = errno) {
  throw std::system_error(error, std::generic_category(),
                          fmt::format("{} cannot be {}", file.string(), verb));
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

fs::path hidden_beside(const fs::path& file) {
  return file.parent_path() / (std::string(kLitter) + file.filename().string());
}

// Everyone sees the new name already, so a failure here is no reason to say that nothing changed.
void sync_name_of(const fs::path& file) {
  try {
    sync_with(file.parent_path(), ::fsync);
  } catch (const std::system_error& error) {
    log::warning("A power cut may undo the change of {}. {}", file.string(), error.what());
  }
}

struct TreeWalk {
  // A few links to folders, each with more of them, stand for any number of files.
  static constexpr int kMostLinks = 10'000;

  void enter(const fs::path& folder) {
    for (const auto& entry : fs::directory_iterator(root / folder)) {
      const fs::path path = folder / entry.path().filename();
      std::error_code leads_nowhere;
      if (archive::is_litter(entry.path().filename().native())) continue;
      if (entry.is_regular_file(leads_nowhere)) paths.push_back(path);
      if (!entry.is_directory(leads_nowhere)) continue;
      paths.push_back(path);
      entry.is_symlink() ? follow(path) : enter(path);
    }
  }

  void follow(const fs::path& link) {
    left_by_links.push_back(fs::canonical(root / link.parent_path()));
    const fs::path target = fs::canonical(root / link);
    const auto is_entered_again = [&](const fs::path& left) { return is_within(left, target); };
    if (std::ranges::any_of(left_by_links, is_entered_again)) {
      throw std::runtime_error((root / link).string() +
                               " is a link that leads in a circle. Remove it.");
    }
    if (++links > kMostLinks) {
      throw std::runtime_error(
          fmt::format("{} has over {} links to folders.", root.string(), kMostLinks));
    }
    enter(link);
    left_by_links.pop_back();
  }

  const fs::path& root;
  std::vector<fs::path> paths{};
  std::vector<fs::path> left_by_links{};
  int links = 0;
};

}  // namespace

bool is_within(const fs::path& path, const fs::path& folder) {
  return (path / "").native().starts_with((folder / "").native());
}

std::vector<fs::path> list_below(const fs::path& root) {
  TreeWalk walk{root};
  if (fs::is_directory(root)) walk.enter({});
  std::ranges::sort(walk.paths);
  return std::move(walk.paths);
}

void copy_file_and_time(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::copy_file(from, to, fs::copy_options::overwrite_existing, error);
  if (error) fail_on(from, "copied to " + to.string(), error.value());
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  fs::last_write_time(to, fs::last_write_time(from));
}

void copy_tree(const fs::path& from, const fs::path& to, const FileCopier& copy) {
  if (!fs::is_directory(from)) return copy(from, to);
  fs::create_directories(to);
  for (const fs::path& path : list_below(from)) {
    if (fs::is_directory(from / path)) {
      fs::create_directory(to / path);
    } else {
      copy(from / path, to / path);
    }
  }
}

bool same_content(const fs::path& a, const fs::path& b) {
  const std::vector<fs::path> paths = list_below(a);
  const auto same = [&](const fs::path& path) { return same_file_content(a / path, b / path); };
  return same_file_content(a, b) && paths == list_below(b) && std::ranges::all_of(paths, same);
}

void sync_tree(const fs::path& root, const fs::path& top) {
  // One wait for the whole file system is far shorter than one for each of a folder's files.
  sync_with(root, fs::is_directory(root) ? ::syncfs : ::fsync);
  for (fs::path below = root; below != top; below = below.parent_path()) {
    sync_with(below.parent_path(), ::fsync);
  }
}

void start_writing(const fs::path& file) {
  const http::OpenFile open(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  ::sync_file_range(open.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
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

Draft::Draft(fs::path file, const std::function<void(const fs::path&)>& write)
    : file_(std::move(file)), path_(hidden_beside(file_)) {
  discard_tree(path_);
  try {
    write(path_);
    start_writing(path_);
  } catch (const std::exception&) {
    discard_tree(path_);
    throw;
  }
}

Draft::~Draft() {
  if (!path_.empty()) discard_tree(path_);
}

void Draft::put_in_place() {
  sync_with(path_, ::fsync);
  if (::rename(path_.c_str(), file_.c_str()) != 0) fail_on(file_, "written");
  path_.clear();
  sync_name_of(file_);
}

void replace_with_text(const fs::path& file, std::string_view text) {
  Draft(file, [&](const fs::path& draft) {
    const http::OpenFile out(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!out) fail_on(file, "written");
    while (!text.empty()) {
      const ssize_t written = ::write(out.get(), text.data(), text.size());
      if (written < 0) fail_on(file, "written");
      text.remove_prefix(written);
    }
  }).put_in_place();
}

void remove_at_once(const fs::path& root) {
  const fs::path hidden = hidden_beside(root);
  discard_tree(hidden);
  // A new name may need room on the disk, so only a folder is given one.
  const bool is_folder = fs::is_directory(fs::symlink_status(root));
  const int result = is_folder ? ::rename(root.c_str(), hidden.c_str()) : ::unlink(root.c_str());
  if (result != 0 && errno != ENOENT) fail_on(root, "removed");
  sync_name_of(root);
  discard_tree(hidden);
}

void discard_litter(const fs::path& folder) {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().filename().native().starts_with(kLitter)) discard_tree(entry);
  }
}

}  // namespace cattery::deploy
