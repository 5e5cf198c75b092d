#include "server/http/fields.h"

#include <algorithm>

namespace cattery::http {
namespace {

// Calls `visit` with each value of `name`, until it returns false.
template <typename Visit>
void each_value(std::string_view wire, std::string_view name, Visit visit) {
  while (!wire.empty()) {
    const std::string_view line = wire.substr(0, wire.find('\r'));
    wire.remove_prefix(std::min(wire.size(), line.size() + 2));
    if (line.size() < name.size() + 2 || line[name.size()] != ':') continue;
    if (!equals_ignoring_case(line.substr(0, name.size()), name)) continue;
    if (!visit(line.substr(name.size() + 2))) return;
  }
}

}  // namespace

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  // The C library's comparison follows the locale, which the JVM takes from the environment.
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

Fields Fields::from_wire(std::string wire) {
  Fields fields;
  fields.wire_ = std::move(wire);
  return fields;
}

Fields& Fields::add(std::string_view name, std::string_view value) {
  wire_.append(name).append(": ");
  const std::size_t start = wire_.size();
  wire_.append(value);
  for (std::size_t i = start; i < wire_.size(); ++i) {
    const auto c = static_cast<unsigned char>(wire_[i]);
    if ((c < ' ' && c != '\t') || c == 0x7f) wire_[i] = ' ';
  }
  wire_.append("\r\n");
  return *this;
}

Fields& Fields::remove(std::string_view name) {
  while (const std::optional<std::string_view> value = find(name)) {
    wire_.erase(value->data() - wire_.data() - name.size() - 2, name.size() + value->size() + 4);
  }
  return *this;
}

std::optional<std::string_view> Fields::find(std::string_view name) const {
  std::optional<std::string_view> first;
  each_value(wire_, name, [&](std::string_view value) {
    first = value;
    return false;
  });
  return first;
}

std::vector<std::string_view> Fields::find_all(std::string_view name) const {
  std::vector<std::string_view> values;
  each_value(wire_, name, [&](std::string_view value) {
    values.push_back(value);
    return true;
  });
  return values;
}

}  // namespace cattery::http
