#include "loaders/archive/extract.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <system_error>

namespace cattery::archive {
namespace {

namespace fs = std::filesystem;

// The entry to write at each relative path; a folder's path ends in a slash. Of two entries with
// one name the later counts, as it does for Java.
using Plan = std::map<std::string, std::size_t>;

[[noreturn]] void refuse(const Zip& zip, std::string_view reason) {
  throw Error(fmt::format("{} is refused: {}", zip.file().filename().string(), reason));
}

Plan make_plan(const Zip& zip, std::string_view prefix) {
  Plan plan;
  for (std::size_t index = 0; index < zip.entries().size(); ++index) {
    const Entry& entry = zip.entries()[index];
    if (!entry.name.starts_with(prefix)) continue;
    const fs::path path = fs::path(entry.name.substr(prefix.size())).lexically_normal();
    if (path.empty() || path == "." || path == "/") continue;
    if (path.is_absolute() || *path.begin() == "..") {
      refuse(zip, fmt::format("the entry {} would land outside its folder. Pack it again with "
                              "names that are relative to its top.",
                              entry.name));
    }
    if (entry.is_link) {
      refuse(zip, fmt::format("the entry {} is a symbolic link. Pack the file itself instead.",
                              entry.name));
    }
    plan[path.string()] = index;
  }
  return plan;
}

void check_names(const Zip& zip, const Plan& plan) {
  for (const auto& [path, index] : plan) {
    const std::string as_folder = path + '/';
    const auto below = plan.lower_bound(as_folder);
    if (below != plan.end() && below->first.starts_with(as_folder)) {
      refuse(zip, fmt::format("{} is both a file and a folder in it. Rename one of them.", path));
    }
  }
}

// Returns what is left of the limits. The stated sizes will do, since reading holds entries to
// them.
Limits spend(const Zip& zip, const Plan& plan, Limits limits) {
  if (plan.size() > limits.entries) {
    refuse(zip,
           fmt::format("it has {} entries, and the limit is {}. Keep bulk data outside the app.",
                       plan.size(), limits.entries));
  }
  limits.entries -= plan.size();

  std::uint64_t total = 0;
  for (const auto& [path, index] : plan) {
    const std::uint64_t size = zip.entries()[index].size;
    if (size > limits.bytes - total) {
      refuse(zip, fmt::format("it unpacks to more than the limit of {} bytes. Keep bulk data "
                              "outside the app.",
                              limits.bytes));
    }
    total += size;
  }
  if (total > limits.ratio_from && total / limits.ratio > zip.size()) {
    refuse(zip,
           fmt::format("it unpacks to {} bytes, over {} times its size, as a zip bomb does. If "
                       "that is intended, pack it without compression.",
                       total, limits.ratio));
  }
  limits.bytes -= total;
  limits.ratio_from -= std::min(total, limits.ratio_from);
  return limits;
}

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
  extract_missing(Zip(file), "", folder, limits, place);
}

Limits extract_missing(const Zip& zip, std::string_view prefix, const fs::path& folder,
                       const Limits& limits, const Placer& place) {
  const Plan plan = make_plan(zip, prefix);
  check_names(zip, plan);
  const Limits left = spend(zip, plan, limits);
  fs::create_directories(folder);
  for (const auto& [path, index] : plan) {
    if (!is_taken(folder, path)) write_entry(zip, index, folder / path, place);
  }
  return left;
}

}  // namespace cattery::archive
