#include "server/cli/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "server/cli/views.h"
#include "server/log/log.h"

namespace cattery::cli {
namespace {

std::string on_one_line(const boost::json::value& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return log::printable(value.get_string(), "\\n");
  if (!value.is_array()) return boost::json::serialize(value);
  std::vector<std::string> items;
  for (const auto& item : value.get_array()) items.push_back(on_one_line(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

bool is_plain_object(const boost::json::value& value) {
  return value.is_object() && std::ranges::none_of(value.get_object(), [](const auto& field) {
           return field.value().is_object();
         });
}

std::string list_outline(const boost::json::array& items) {
  if (!std::ranges::all_of(items, is_plain_object)) {
    std::vector<std::string> parts;
    for (const auto& item : items) {
      parts.push_back(item.is_object() ? outline(item) : on_one_line(item) + "\n");
    }
    return fmt::format("{}", fmt::join(parts, items.front().is_object() ? "\n" : ""));
  }
  std::vector<std::vector<std::string>> rows(1);
  for (const auto& field : items.front().get_object()) rows.front().emplace_back(field.key());
  for (const auto& item : items) {
    rows.emplace_back();
    for (const auto& field : item.get_object()) rows.back().push_back(on_one_line(field.value()));
  }
  return table(rows);
}

}  // namespace

std::string outline(const boost::json::value& object) {
  std::string text;
  for (const auto& [key, value] : object.as_object()) {
    const std::string name = log::printable(key, "\\n");
    if (!value.is_structured()) {
      if (const std::string line = on_one_line(value); !line.empty())
        text += fmt::format("{}: {}\n", name, line);
    } else if (value.is_object() ? !value.get_object().empty() : !value.get_array().empty()) {
      std::string below = value.is_object() ? outline(value) : list_outline(value.get_array());
      if (!below.empty()) below.pop_back();
      text += name + ":\n" + indented(below);
    }
  }
  return text;
}

}  // namespace cattery::cli
