#include "server/deploy/jar_store.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "loaders/archive/checksum.h"
#include "server/deploy/files.h"

namespace cattery::deploy {
namespace {

// Empty unless it is a file of that size.
std::string state_of_jar(const fs::path& file, std::uint64_t size) {
  struct stat facts{};
  if (::lstat(file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return "";
  if (std::cmp_not_equal(facts.st_size, size)) return "";
  return fmt::format("{} {} {}", facts.st_ino, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

}  // namespace

void JarStore::place(const fs::path& target, std::uint64_t size, std::uint32_t crc,
                     const std::function<void()>& write) {
  const std::string name =
      fmt::format("{:08x}-{:08x}-{}.jar", archive::checksum(target.filename().native()), crc, size);
  const fs::path stored = folder_ / name;
  Shelf& shelf = shelf_of(name);
  const std::lock_guard lock(shelf.mutex);
  std::error_code error;
  const std::string state = state_of_jar(stored, size);
  if (!state.empty() &&
      (shelf.checked[name] == state || archive::checksum_of_file(stored) == crc)) {
    shelf.checked[name] = state;
    fs::create_hard_link(stored, target, error);
    if (!error) return;
  }

  write();
  fs::create_directories(folder_, error);
  fs::remove_all(stored, error);
  fs::create_hard_link(target, stored, error);
  if (error) return;  // Such as on a file system without links.
  fs::permissions(stored, fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write,
                  fs::perm_options::remove, error);
  shelf.checked[name] = state_of_jar(stored, size);
}

void JarStore::sweep() {
  std::error_code error;
  for (const fs::path& stored : fs::directory_iterator(folder_, error)) {
    Shelf& shelf = shelf_of(stored.filename());
    const std::lock_guard lock(shelf.mutex);
    if (fs::hard_link_count(stored, error) > 1) continue;
    shelf.checked.erase(stored.filename());
    discard_tree(stored);
  }
}

JarStore::Shelf& JarStore::shelf_of(const std::string& name) {
  return shelves_.at(std::hash<std::string>()(name) % shelves_.size());
}

}  // namespace cattery::deploy
