#include "server/deploy/app_name.h"

#include <fmt/core.h>

#include <algorithm>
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
  if (name.find("##") != std::string_view::npos) return "a version after ## is not supported";
  for (const auto part : std::views::split(name, '#')) {
    const std::string_view segment(part.begin(), part.end());
    if (segment.empty() || segment == "." || segment == "..") {
      return "each # must stand between two segments of a path";
    }
  }
  return {};
}

}  // namespace

std::optional<std::string> app_name_of(std::string_view entry, bool is_folder) {
  if (entry.starts_with('.')) return std::nullopt;
  if (has_war_suffix(entry)) return std::string(entry.substr(0, entry.size() - kWar.size()));
  for (const std::string_view other : {"lost+found", "__MACOSX", "WEB-INF", "META-INF"}) {
    if (http::equals_ignoring_case(entry, other)) return std::nullopt;
  }
  return is_folder ? std::optional<std::string>(entry) : std::nullopt;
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

}  // namespace cattery::deploy
