#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/config/config.h"
#include "server/config/setting.h"

// The kinds of value that a key can take. Each parser gives a checked value or fails the setting.
namespace cattery::config::parse {

std::string text(const Setting& setting);
std::string text_or_empty(const Setting& setting);
bool flag(const Setting& setting);
std::size_t count(const Setting& setting);
std::size_t positive_count(const Setting& setting);
std::size_t size(const Setting& setting);  // It fits a Java int.
std::uint64_t large_size(const Setting& setting);
std::chrono::milliseconds duration(const Setting& setting);
std::chrono::milliseconds positive_duration(const Setting& setting);
std::filesystem::path path(const Setting& setting);
std::string app_name(const Setting& setting);
std::string app_name_of_key(const Setting& entry);
std::string package(const Setting& setting);
std::string jvm_option(const Setting& setting);
std::string agent(const Setting& setting);
std::string role(const Setting& setting);
std::string media_type(const Setting& setting);
std::string network(const Setting& setting);
std::uint16_t port(const Setting& setting);

// A port on its own keeps the host of `usual`.
std::function<Address(const Setting&)> address(const Address& usual);

template <class Parser>
auto list_of(Parser parse_item) {
  return [parse_item = std::move(parse_item)](const Setting& setting) {
    std::vector<decltype(parse_item(setting))> values;
    for (const Setting& item : setting.items()) values.push_back(parse_item(item));
    return values;
  };
}

// For keys that the user names.
template <class Parser>
auto map_of(Parser parse_value) {
  return [parse_value = std::move(parse_value)](const Setting& setting) {
    std::map<std::string, decltype(parse_value(setting))> values;
    for (const Setting& entry : setting.entries()) values[entry.key()] = parse_value(entry);
    return values;
  };
}

template <class Parser>
auto nullable(Parser parse_value) {
  return [parse_value = std::move(parse_value)](const Setting& setting) {
    return setting.is_null() ? std::nullopt : std::optional(parse_value(setting));
  };
}

// `words` spell the enumerators, in their order.
template <class Enum>
auto one_of(const std::vector<std::string_view>& words) {
  return [words](const Setting& setting) { return static_cast<Enum>(setting.choose(words)); };
}

}  // namespace cattery::config::parse
