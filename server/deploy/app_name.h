#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cattery::deploy {

// "shop##42", taken apart. Without "##" the version is empty.
struct VersionedName {
  explicit VersionedName(std::string_view name);

  std::string app;
  std::string version;
};

// The reverse.
std::string with_version(const std::string& name, const std::string& version);

// The version in the name of a WAR or folder.
std::string version_of(const std::filesystem::path& entry);
// Digits count as numbers, and no version is earlier than any.
bool is_earlier_version(const std::string& a, const std::string& b);

// The app that a file or folder in webapps/ stands for: "shop" for shop.war, shop##42.war and
// shop/. Nothing for hidden entries and other files.
std::optional<std::string> app_name_of(std::string_view entry, bool is_folder);

// Throws Failure unless `name` is safe as a file name and makes a path that requests can reach. It
// may end in a version.
void check_app_name(std::string_view name);

// "" for ROOT, "/a/b" for a#b.
std::string context_path_of(std::string_view name);
// The same as users see it, with "/" for ROOT.
std::string path_of_app(std::string_view name);

}  // namespace cattery::deploy
