#pragma once

#include <yaml-cpp/mark.h>
#include <yaml-cpp/node/node.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cattery::config {

class Setting;

// A key that a section accepts, and what to do with its value.
struct Key {
  Key(std::string_view name, std::function<void(const Setting&)> read)
      : name(name), read(std::move(read)) {}

  template <class Field, class Parser>
  Key(std::string_view name, Field& field, const Parser& parse)
      : Key(name, [&field, parse](const Setting& setting) { field = parse(setting); }) {}

  std::string_view name;
  std::function<void(const Setting&)> read;
};

// One value in a YAML file, with its place. Every check throws std::runtime_error naming that
// place.
class Setting {
 public:
  // The whole of `file`, whose relative paths start at `home`.
  static Setting parse(const std::filesystem::path& file, const std::filesystem::path& home);

  Setting(const Setting&) = default;
  Setting& operator=(const Setting&) = delete;  // Assigning a YAML::Node edits its document.

  const std::string& key() const { return key_; }
  const std::filesystem::path& home() const { return home_; }
  bool is_null() const;
  bool is_text() const;

  // With its environment variables filled in.
  std::string text() const;
  std::string text_or_empty() const;
  std::vector<Setting> items() const;    // A single value counts as a list of one.
  std::vector<Setting> entries() const;  // With those that "<<" merges in. No key occurs twice.

  // Reads the keys that are present in the order of `keys`, and refuses any other.
  void read(const std::vector<Key>& keys) const;
  // The position of the text among `words`.
  std::size_t choose(const std::vector<std::string_view>& words) const;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  Setting(std::filesystem::path file, std::filesystem::path home, const YAML::Node& node);
  Setting child(const YAML::Node& node, const YAML::Mark& mark) const;

  std::filesystem::path file_;
  std::filesystem::path home_;
  YAML::Node node_;
  int line_ = 1;
  std::string key_;       // "listen"
  std::string full_key_;  // "http.listen"
};

}  // namespace cattery::config
