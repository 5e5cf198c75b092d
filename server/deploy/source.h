#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/deploy/files.h"

// The user's own WARs and folders, which may change at any moment.
namespace cattery::deploy {

// Each app's entries in webapps/. The first is the one to deploy: the latest version, and of that a
// WAR before a folder. Only those whose names start with `prefix`.
std::map<std::string, std::vector<std::filesystem::path>> list_sources(
    const std::filesystem::path& webapps, std::string_view prefix = "");

// Differs whenever the file, or the folder's own list of names, may have changed.
std::string shallow_stamp(const std::filesystem::path& path);

// What is left of `rest` since `path` itself changed.
std::chrono::milliseconds left_since_change(const std::filesystem::path& path,
                                            std::chrono::milliseconds rest);

// "shop.war" or "shop/".
std::string label_of(const std::filesystem::path& entry);

// Puts `draft` in place, and returns the stamp of that very file, be it replaced again already.
std::string put_and_stamp(Draft& draft);

// How long a folder, or the absence of an entry, has to last before it counts. A WAR shows by
// itself whether it is whole. A folder does not, and a removal may be the first half of a
// replacement.
inline constexpr std::chrono::milliseconds kRestOfFolder(750);

struct Source {
  explicit Source(std::filesystem::path entry);

  std::filesystem::path path;
  std::string stamp;  // Differs whenever anything in it may have changed.

  std::string label() const { return label_of(path); }
  // Whether a process has one of its files open for writing, or it is a folder that has no file yet
  // or goes on changing. Waits a moment to see that.
  bool is_arriving() const;
  bool has_changed() const;
  // What is left of `rest`, counted from the last change of anything in it.
  std::chrono::milliseconds left_of(std::chrono::milliseconds rest) const;
};

}  // namespace cattery::deploy
