#include "server/config/setting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "server/config/variables.h"

namespace cattery::config {
namespace {

std::size_t edit_distance(std::string_view typed, std::string_view word) {
  std::vector<std::size_t> row(word.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (unsigned char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      std::size_t replaced = diagonal + (std::tolower(letter) == word[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string suggest(std::string_view typed, const std::vector<std::string_view>& words) {
  auto nearest = std::ranges::min(words, {}, [&](auto word) { return edit_distance(typed, word); });
  return fmt::format(R"(Did you mean "{}"? Valid here: {}.)", nearest, fmt::join(words, ", "));
}

// With the line before it, since the parser often notices a mistake one line late.
std::string excerpt(const std::string& text, int line_index) {
  std::istringstream lines(text);
  std::string line;
  std::string result;
  for (int i = 0; i <= line_index && std::getline(lines, line); ++i) {
    if (i >= line_index - 1) result += fmt::format("\n  {}: {:?}", i + 1, line.substr(0, 60));
  }
  return result;
}

constexpr std::size_t kLargestFile = 1 << 20;
constexpr int kDeepestNesting = 50;

// Takes what `node` holds, with its aliases written out, from `room`. An alias may hold itself.
bool fits(const YAML::Node& node, std::ptrdiff_t& room, int depth = 0) {
  room -= 16 + std::ssize(node.Scalar());
  if (room < 0 || depth > kDeepestNesting) return false;
  return std::all_of(node.begin(), node.end(), [&](const auto& item) {
    if (!node.IsMap()) return fits(item, room, depth + 1);
    return fits(item.first, room, depth + 1) && fits(item.second, room, depth + 1);
  });
}

}  // namespace

Setting::Setting(std::filesystem::path file, std::filesystem::path home, const YAML::Node& node)
    : file_(std::move(file)), home_(std::move(home)), node_(node) {}

Setting Setting::parse(const std::filesystem::path& file, const std::filesystem::path& home) {
  std::ifstream input(file, std::ios::binary);
  if (!input || std::filesystem::is_directory(file)) {
    throw std::runtime_error(fmt::format("{}: cannot be read: {}.", file.string(),
                                         std::strerror(input ? EISDIR : errno)));
  }
  std::string text(kLargestFile + 1, '\0');
  text.resize(input.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kLargestFile) {
    throw std::runtime_error(file.string() + ": larger than 1 MB, which is the limit for it.");
  }
  // YAML lets CR alone end a line; yaml-cpp would take such a file for one line, often a comment.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');

  Setting nothing(file, home, YAML::Node());
  std::vector<Setting> documents;
  try {
    for (const YAML::Node& node : YAML::LoadAll(text)) {
      if (!node.IsNull()) documents.push_back(nothing.child(node, node.Mark()));
    }
  } catch (const YAML::Exception& error) {
    nothing.child({}, error.mark)
        .fail(fmt::format(
            "not valid YAML: {}. Use plain spaces, not tabs, and put quotes around a "
            "value that starts with a bracket or holds \": \", or a variable inside brackets.{}",
            error.msg, excerpt(text, error.mark.line)));
  }
  if (documents.size() > 1) {
    documents[1].fail(R"(a second YAML document starts here. Remove the "---" above it.)");
  }
  if (documents.empty()) return nothing;
  if (std::ptrdiff_t room = 8 * kLargestFile; !fits(documents.front().node_, room)) {
    nothing.fail("with its aliases written out, it is over 8 MB or 50 levels deep. Use fewer.");
  }
  return documents.front();
}

Setting Setting::child(const YAML::Node& node, const YAML::Mark& mark) const {
  Setting result(file_, home_, node);
  result.line_ = mark.is_null() ? line_ : mark.line + 1;
  result.key_ = key_;
  result.full_key_ = full_key_;
  return result;
}

bool Setting::is_null() const { return node_.IsNull(); }

bool Setting::is_text() const { return node_.IsScalar(); }

std::string Setting::text() const {
  std::string value = text_or_empty();
  if (!value.empty()) return value;
  if (node_.Scalar().empty()) fail("the value is missing. Give one, or remove the line.");
  fail(fmt::format("{} is empty, and a value is needed here.", node_.Scalar()));
}

std::string Setting::text_or_empty() const {
  if (node_.IsMap() || node_.IsSequence()) {
    fail(fmt::format("expected one value, but found {}. If this is the value, put it in quotes.",
                     node_.IsMap() ? "keys" : "a list"));
  }
  try {
    return expand_variables(node_.Scalar(), home_);
  } catch (const std::invalid_argument& error) {
    fail(error.what());
  }
}

std::vector<Setting> Setting::items() const {
  if (node_.IsMap()) fail("expected a list, such as [a, b], but found keys.");
  if (node_.IsScalar()) return {*this};
  std::vector<Setting> result;
  for (const YAML::Node& item : node_) result.push_back(child(item, item.Mark()));
  return result;
}

std::vector<Setting> Setting::entries() const {
  if (!node_.IsMap() && !is_null()) {
    fail(fmt::format(
        R"(expected "key: value" lines, with a space after each colon, but found {}.)",
        node_.IsScalar() ? fmt::format("{:?}", node_.Scalar().substr(0, 60)) : "a list"));
  }
  std::vector<Setting> result;
  std::vector<Setting> merged;
  std::map<std::string, int> lines;
  for (const auto& pair : node_) {
    Setting entry = child(pair.second, pair.first.Mark());
    if (pair.first.Scalar() == "<<") {
      for (const Setting& each : pair.second.IsSequence() ? entry.items() : std::vector{entry}) {
        merged.push_back(each);
      }
      continue;
    }
    entry.key_ = pair.first.Scalar();
    entry.full_key_ += (full_key_.empty() ? "" : ".") + entry.key_;
    if (const auto [first, is_new] = lines.emplace(entry.key_, entry.line_); !is_new) {
      entry.fail(fmt::format("already set on line {}. Merge the two.", first->second));
    }
    result.push_back(entry);
  }
  for (const Setting& other : merged) {
    for (const Setting& entry : other.entries()) {
      if (lines.emplace(entry.key_, entry.line_).second) result.push_back(entry);
    }
  }
  return result;
}

void Setting::read(const std::vector<Key>& keys) const {
  std::vector<std::string_view> names(keys.size());
  std::ranges::transform(keys, names.begin(), &Key::name);
  std::vector<Setting> present = entries();
  for (const Setting& entry : present) {
    if (std::ranges::find(names, entry.key_) != names.end()) continue;
    if (entry.key_.find('.') != std::string::npos) {
      entry.fail(
          "unknown key. Write each part of a dotted name on its own, further indented line.");
    }
    entry.fail("unknown key. " + suggest(entry.key_, names));
  }
  for (const Key& key : keys) {
    auto entry = std::ranges::find(present, key.name, &Setting::key_);
    if (entry != present.end()) key.read(*entry);
  }
}

std::size_t Setting::choose(const std::vector<std::string_view>& words) const {
  std::string typed = text();
  auto found = std::ranges::find(words, typed);
  if (found == words.end())
    fail(fmt::format("unknown value {:?}. {}", typed, suggest(typed, words)));
  return found - words.begin();
}

void Setting::fail(std::string_view problem) const {
  throw std::runtime_error(fmt::format("{}:{}: {}{}{}", file_.string(), line_, full_key_,
                                       full_key_.empty() ? "" : ": ", problem));
}

}  // namespace cattery::config
