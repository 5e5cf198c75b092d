#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

// The user's own files in webapps/, which may change at any moment.
namespace cattery::deploy {

// Each app's entries. The first is the one to deploy: a WAR comes before a folder.
std::map<std::string, std::vector<std::filesystem::path>> list_sources(
    const std::filesystem::path& webapps);

// Differs whenever the file, or the folder's own list of names, may have changed.
std::string shallow_stamp(const std::filesystem::path& path);

struct Source {
  std::filesystem::path path;
  std::string stamp;                           // Differs whenever anything in it may have changed.
  std::vector<std::filesystem::path> ignored;  // The app's other entries.

  static std::optional<Source> find(const std::filesystem::path& webapps, const std::string& app);

  // "shop.war" or "shop/".
  std::string label() const;
  // Whether it is a folder with no file yet, or a process has one of its files open for writing.
  bool is_arriving() const;
  bool has_changed() const;
};

}  // namespace cattery::deploy
