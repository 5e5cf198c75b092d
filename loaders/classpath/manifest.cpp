#include "loaders/classpath/manifest.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <vector>

namespace cattery::classpath {
namespace {

std::string key_of(std::string_view attribute) {
  return boost::to_lower_copy(std::string(attribute), std::locale::classic());
}

// A line that starts with a space continues the one before it.
std::vector<std::string> logical_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    if (line.starts_with(' ') && !lines.empty()) {
      lines.back() += line.substr(1);
    } else {
      lines.emplace_back(line);
    }
  }
  return lines;
}

}  // namespace

Manifest::Manifest(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  Attributes* section = &main_;
  for (const std::string& line : logical_lines(text)) {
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

}  // namespace cattery::classpath
