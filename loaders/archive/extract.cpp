#include "loaders/archive/extract.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <fstream>
#include <system_error>

#include "loaders/archive/plan.h"

namespace cattery::archive {
namespace {

namespace fs = std::filesystem;

void write_entry(const Zip& zip, std::size_t index, const fs::path& target, const Placer& place) {
  const Entry& entry = zip.entries()[index];
  const auto check = [&](bool succeeded, int error) {
    if (succeeded) return;
    throw Error(fmt::format("{} cannot be unpacked: writing {} failed: {}.",
                            zip.file().filename().string(), target.string(),
                            std::generic_category().message(error)));
  };
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  check(!error, error.value());
  if (!target.has_filename()) return;

  const auto write = [&] {
    std::ofstream out(target, std::ios::binary);
    check(out.good(), errno);
    zip.stream(index, [&](std::string_view piece) {
      out << piece;
      check(out.good(), errno);
    });
    out.close();
    check(out.good(), errno);
    const std::array<timespec, 2> times{{{entry.modified, 0}, {entry.modified, 0}}};
    utimensat(AT_FDCWD, target.c_str(), times.data(), 0);
  };
  place ? place(entry, target, write) : write();
}

// Whether something in `folder` is at `path`, or is a file where `path` needs a folder.
bool is_taken(const fs::path& folder, const std::string& path) {
  struct stat status{};
  return lstat((folder / path).c_str(), &status) == 0 || errno == ENOTDIR;
}

}  // namespace

void extract(const fs::path& file, const fs::path& folder, const Limits& limits,
             const Placer& place) {
  Budget budget(limits);
  extract_missing(Zip(file), "", folder, budget, place);
}

void extract_missing(const Zip& zip, std::string_view prefix, const fs::path& folder,
                     Budget& budget, const Placer& place) {
  const Plan plan = make_plan(zip, prefix, budget);
  fs::create_directories(folder);
  for (const auto& [path, index] : plan) {
    if (!is_taken(folder, path)) write_entry(zip, index, folder / path, place);
  }
}

}  // namespace cattery::archive
