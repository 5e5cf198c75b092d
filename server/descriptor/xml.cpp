#include "server/descriptor/xml.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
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
Number to_number(const Element& element, std::string_view given) {
  std::string_view text = trim(given);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) {
    element.fail(fmt::format("has {:?} where a whole number up to {} belongs.", given,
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
    return to_number<Value>(*element, element->text);
  }
}

template std::optional<std::string> Element::get(std::string_view) const;
template std::optional<bool> Element::get(std::string_view) const;
template std::optional<int> Element::get(std::string_view) const;
template std::optional<std::int64_t> Element::get(std::string_view) const;

std::string Element::one_of(std::initializer_list<std::string_view> words,
                            std::optional<std::string_view> given) const {
  const std::string value(given.value_or(text));
  for (const std::string_view word : words) {
    if (upper_case(std::string(word)) == upper_case(value)) return std::string(word);
  }
  fail(fmt::format("has {:?}. Use one of {}.", value, fmt::join(words, ", ")));
}

int Element::number(std::string_view given) const { return to_number<int>(*this, given); }

std::string Element::path() const {
  if (!text.starts_with('/')) fail(fmt::format("must start with a slash, as in {:?}.", "/" + text));
  return text;
}

std::string Element::attribute(std::string_view key) const {
  auto found = attributes.find(key);
  return found == attributes.end() ? "" : std::string(trim(found->second));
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

void Element::skip() const {
  is_read = true;
  for (const Element& element : children) element.skip();
}

std::string Element::remark(std::string_view problem) const {
  return fmt::format("{}: <{}> {}", place, name, problem);
}

void Element::fail(std::string_view problem) const { throw std::runtime_error(remark(problem)); }

std::string upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  return text;
}

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace cattery::descriptor
