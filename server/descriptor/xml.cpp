#include "server/descriptor/xml.h"

#include <fmt/format.h>
#include <strings.h>

#include <charconv>
#include <cstdint>
#include <limits>
#include <stdexcept>

namespace cattery::descriptor {
namespace {

bool to_boolean(const Element& element, const std::string& text) {
  auto is = [&](const char* word) { return strcasecmp(text.c_str(), word) == 0; };
  if (is("true") || is("yes") || is("1")) return true;
  if (is("false") || is("no") || is("0")) return false;
  element.fail(fmt::format("has {:?} where true or false belongs.", text));
}

template <class Number>
Number to_number(const Element& element) {
  std::string_view text = element.text;
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) {
    element.fail(fmt::format("has {:?} where a whole number up to {} belongs.", element.text,
                             std::numeric_limits<Number>::max()));
  }
  return value;
}

}  // namespace

std::vector<std::reference_wrapper<const Element>> Element::all(std::string_view child) const {
  std::vector<std::reference_wrapper<const Element>> found;
  for (const Element& element : children) {
    if (element.name != child) continue;
    element.is_read = true;
    found.emplace_back(element);
  }
  return found;
}

std::vector<std::string> Element::texts(std::string_view child) const {
  std::vector<std::string> found;
  for (const Element& element : all(child)) found.push_back(element.text);
  return found;
}

const Element* Element::find(std::string_view child) const {
  const Element* first = nullptr;
  for (const Element& element : all(child)) {
    if (!first) {
      first = &element;
    } else if (element.text != first->text || !element.children.empty()) {
      element.fail(fmt::format("may occur only once in <{}>, and is also at {}. Keep one.", name,
                               first->place));
    }
  }
  return first;
}

const Element& Element::require(std::string_view child) const {
  const Element* element = find(child);
  if (!element || element->text.empty()) fail(fmt::format("needs a <{}> with a value.", child));
  return *element;
}

template <class Value>
std::optional<Value> Element::get(std::string_view child) const {
  const Element* element = find(child);
  if (!element || element->text.empty()) return std::nullopt;
  if constexpr (std::is_same_v<Value, std::string>) {
    return element->text;
  } else if constexpr (std::is_same_v<Value, bool>) {
    return to_boolean(*element, element->text);
  } else {
    return to_number<Value>(*element);
  }
}

template std::optional<std::string> Element::get(std::string_view) const;
template std::optional<bool> Element::get(std::string_view) const;
template std::optional<int> Element::get(std::string_view) const;
template std::optional<std::int64_t> Element::get(std::string_view) const;

std::string Element::attribute(std::string_view key) const {
  auto found = attributes.find(key);
  return found == attributes.end() ? "" : found->second;
}

bool Element::flag(std::string_view key, bool if_absent) const {
  std::string value = attribute(key);
  return value.empty() ? if_absent : to_boolean(*this, value);
}

std::vector<const Element*> Element::unread() const {
  std::vector<const Element*> found;
  for (const Element& element : children) {
    std::vector<const Element*> more = element.is_read ? element.unread() : std::vector{&element};
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

void Element::fail(std::string_view problem) const {
  throw std::runtime_error(fmt::format("{}: <{}> {}", place, name, problem));
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace cattery::descriptor
