#include "server/deploy/app_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "server/deploy/failure.h"
#include "server/http/fields.h"

namespace cattery::deploy {
namespace {

constexpr std::string_view kWar = ".war";
constexpr std::size_t kLongestName = 200;

bool has_war_suffix(std::string_view name) {
  return name.size() > kWar.size() &&
         http::equals_ignoring_case(name.substr(name.size() - kWar.size()), kWar);
}

std::string_view fault_in_name(std::string_view name) {
  const auto forbidden = [](unsigned char c) {
    return c < ' ' || c == 0x7f || c == '/' || c == '\\';
  };
  if (name.empty() || name.size() > kLongestName) return "it must have 1 to 200 bytes";
  if (name.starts_with('.')) return "it must not start with a dot";
  if (std::ranges::any_of(name, forbidden)) {
    return "it must hold no slash, backslash or control character; write a#b for the path /a/b";
  }
  if (has_war_suffix(name)) return "leave out the .war";
  const VersionedName parts(name);
  if (parts.app.empty() || (parts.version.empty() && parts.app != name)) {
    return "## must stand between a name and a version";
  }
  if (has_war_suffix(parts.app)) return "leave out the .war";
  for (const auto part : std::views::split(parts.app, '#')) {
    const std::string_view segment(part.begin(), part.end());
    if (segment.empty() || segment == "." || segment == "..") {
      return "each # must stand between two segments of a path";
    }
  }
  return {};
}

std::string_view without_war_suffix(std::string_view entry) {
  return entry.substr(0, entry.size() - (has_war_suffix(entry) ? kWar.size() : 0));
}

}  // namespace

VersionedName::VersionedName(std::string_view name)
    : app(name.substr(0, name.find("##"))),
      version(name.substr(std::min(app.size() + 2, name.size()))) {}

std::string with_version(const std::string& name, const std::string& version) {
  return version.empty() ? name : name + "##" + version;
}

std::string version_of(const std::filesystem::path& entry) {
  return VersionedName(without_war_suffix(entry.filename().native())).version;
}

bool is_earlier_version(const std::string& a, const std::string& b) {
  return ::strverscmp(a.c_str(), b.c_str()) < 0;
}

std::optional<std::string> app_name_of(std::string_view entry, bool is_folder) {
  if (entry.starts_with('.')) return std::nullopt;
  for (const std::string_view other : {"lost+found", "__MACOSX", "WEB-INF", "META-INF"}) {
    if (http::equals_ignoring_case(entry, other)) return std::nullopt;
  }
  if (!is_folder && !has_war_suffix(entry)) return std::nullopt;
  return VersionedName(without_war_suffix(entry)).app;
}

void check_app_name(std::string_view name) {
  const std::string_view fault = fault_in_name(name);
  if (fault.empty()) return;
  throw Failure(Failure::Kind::bad_input,
                fmt::format("\"{}\" cannot name an app: {}.", name, fault));
}

std::string context_path_of(std::string_view name) {
  if (name == "ROOT") return "";
  std::string path = "/" + std::string(name);
  std::ranges::replace(path, '#', '/');
  return path;
}

std::string path_of_app(std::string_view name) {
  return name == "ROOT" ? "/" : context_path_of(name);
}

}  // namespace cattery::deploy
