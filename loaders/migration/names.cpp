#include "loaders/migration/names.h"

#include <algorithm>
#include <array>

namespace cattery::migration {
namespace {

constexpr std::string_view kOldRoot = "javax";
constexpr std::string_view kNewRoot = "jakarta";

// Each moves with all that is below it. The JDK and JSR 305 have parts of javax.annotation, so what
// moves of that is named one by one. A change here needs a new kRulesVersion in cache.cpp.
constexpr auto kMoved = std::to_array<std::string_view>({
    "servlet",
    "el",
    "websocket",
    "annotation.Generated",
    "annotation.PostConstruct",
    "annotation.PreDestroy",
    "annotation.Priority",
    "annotation.Resource",
    "annotation.Resources",
    "annotation.security",
    "annotation.sql",
});

constexpr std::string_view kFileNameCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
constexpr std::string_view kWordCharacters =
    kFileNameCharacters.substr(0, kFileNameCharacters.find('.'));

bool starts_with_name(std::string_view text, std::string_view name, char separator) {
  const auto same = [&](char wanted, char found) {
    return found == (wanted == '.' ? separator : wanted);
  };
  if (!std::ranges::equal(name, text.substr(0, name.size()), same)) return false;
  return text.substr(name.size(), 1).find_first_of(kWordCharacters) == std::string_view::npos;
}

// Jars keep their file names, such as javax.servlet.jsp.jstl-1.2.5.jar.
bool starts_with_jar_name(std::string_view text) {
  constexpr std::size_t kLongestFileName = 255;
  text = text.substr(0, kLongestFileName);
  return text.substr(0, text.find_first_not_of(kFileNameCharacters)).ends_with(".jar");
}

// `rest` is what follows "javax".
bool moves(std::string_view rest) {
  if (!rest.starts_with('.') && !rest.starts_with('/')) return false;
  const auto follows = [&](std::string_view name) {
    return starts_with_name(rest.substr(1), name, rest.front());
  };
  return std::ranges::any_of(kMoved, follows) && !starts_with_jar_name(rest);
}

}  // namespace

// What comes before a name is not looked at: it is an L in a descriptor, a folder in a path, and a
// prefix in a shaded library, whose files then move along with their names.
std::optional<std::string> move_names(std::string_view text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = text.find(kOldRoot); at != std::string_view::npos;
       at = text.find(kOldRoot, at + 1)) {
    if (!moves(text.substr(at + kOldRoot.size()))) continue;
    result.append(text.substr(copied, at - copied)).append(kNewRoot);
    copied = at + kOldRoot.size();
  }
  if (copied == 0) return std::nullopt;
  return result.append(text.substr(copied));
}

}  // namespace cattery::migration
