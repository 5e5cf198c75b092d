#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "server/config/config.h"
#include "server/config/setting.h"

// The kinds of value that a key can take. Each parser gives a checked value or fails the setting.
namespace cattery::config::parse {

std::size_t count(const Setting& setting);
std::size_t positive_count(const Setting& setting);
std::size_t size(const Setting& setting);
std::chrono::milliseconds duration(const Setting& setting);
std::chrono::milliseconds positive_duration(const Setting& setting);
std::filesystem::path path(const Setting& setting);
std::string package(const Setting& setting);
std::string jvm_option(const Setting& setting);
std::string agent(const Setting& setting);

// A port on its own keeps the host of `usual`.
std::function<Address(const Setting&)> address(const Address& usual);

template <class Parser>
auto list_of(Parser parse_item) {
  return [parse_item](const Setting& setting) {
    std::vector<decltype(parse_item(setting))> values;
    for (const Setting& item : setting.items()) values.push_back(parse_item(item));
    return values;
  };
}

template <class Value>
auto nullable(Value (*parse_value)(const Setting&)) {
  return [parse_value](const Setting& setting) {
    return setting.is_null() ? std::nullopt : std::optional(parse_value(setting));
  };
}

// `words` spell the enumerators, in their order.
template <class Enum>
auto one_of(const std::vector<std::string_view>& words) {
  return [words](const Setting& setting) { return static_cast<Enum>(setting.choose(words)); };
}

}  // namespace cattery::config::parse
