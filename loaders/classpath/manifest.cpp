#include "loaders/classpath/manifest.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

namespace cattery::classpath {
namespace {

std::string key_of(std::string_view attribute) {
  return boost::to_lower_copy(std::string(attribute), std::locale::classic());
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

// A line that starts with a space continues the one before it.
std::string take_logical_line(std::string_view& text) {
  std::string line(take_line(text));
  while (text.starts_with(' ')) line += take_line(text).substr(1);
  return line;
}

}  // namespace

Manifest::Manifest(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  Attributes* section = &main_;
  while (!text.empty()) {
    const std::string line = take_logical_line(text);
    if (line.empty()) section = nullptr;
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    const std::string key = key_of(line.substr(0, colon));
    const std::string value = line.substr(colon + 2);
    if (section) {
      (*section)[key] = value;
    } else if (key == "name" && value.ends_with('/')) {
      // A signed jar has a section for each file, and only those of packages are ever asked for.
      section = &sections_[value];
    }
  }
}

std::string_view Manifest::main(std::string_view attribute) const {
  const auto found = main_.find(key_of(attribute));
  return found == main_.end() ? std::string_view() : found->second;
}

std::string_view Manifest::of(std::string_view section, std::string_view attribute) const {
  if (const auto own = sections_.find(section); own != sections_.end()) {
    const auto found = own->second.find(key_of(attribute));
    if (found != own->second.end()) return found->second;
  }
  return main(attribute);
}

bool Manifest::is_true(std::string_view section, std::string_view attribute) const {
  return key_of(of(section, attribute)) == "true";
}

bool is_signature_file(std::string_view entry_name) {
  constexpr std::string_view kFolder = "META-INF/";
  if (!boost::istarts_with(entry_name, kFolder)) return false;
  const std::string_view name = entry_name.substr(kFolder.size());
  if (name.find('/') != std::string_view::npos) return false;
  return boost::istarts_with(name, "SIG-") ||
         std::ranges::any_of(std::array{".SF", ".RSA", ".DSA", ".EC"},
                             [&](const char* end) { return boost::iends_with(name, end); });
}

}  // namespace cattery::classpath
