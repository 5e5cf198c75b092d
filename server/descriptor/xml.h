#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/descriptor/assemble.h"

namespace cattery::descriptor {

// An XML element, without its namespace. It remembers which children were asked for, so that the
// rest can be reported. Every check throws std::runtime_error naming the file and the line.
struct Element {
  std::string name;
  std::string place;  // "WEB-INF/web.xml:12"
  std::string text;   // Trimmed. Placeholders are filled in, here and in the attributes.
  std::map<std::string, std::string, std::less<>> attributes;
  std::vector<Element> children;
  mutable bool is_read = false;

  std::vector<std::reference_wrapper<const Element>> all(std::string_view child) const;
  std::vector<std::string> texts(std::string_view child) const;
  // For a child that may occur once: nullptr if it is absent.
  const Element* find(std::string_view child) const;
  // For a child that must occur once, and hold text.
  const Element& require(std::string_view child) const;

  // Of a child that may occur once. `Value` is std::string, bool, int or std::int64_t.
  template <class Value>
  std::optional<Value> get(std::string_view child) const;

  // The one of `words` that its text, or `given`, spells in any case.
  std::string one_of(std::initializer_list<std::string_view> words,
                     std::optional<std::string_view> given = {}) const;
  int number(std::string_view given) const;
  std::string path() const;  // Its text, which must start with a slash.

  std::string attribute(std::string_view key) const;  // Trimmed; empty if it is absent.
  bool flag(std::string_view key, bool if_absent) const;

  // The outermost elements below this one that nothing asked for.
  std::vector<const Element*> unread() const;
  // Counts all below it as read.
  void skip() const;

  std::string remark(std::string_view problem) const;  // After its place and its name.
  [[noreturn]] void fail(std::string_view problem) const;
};

struct Document {
  std::string file;
  std::string public_id;  // Of its DOCTYPE.
  Element root;
};

// Opens nothing that the document refers to. `file` is its name in messages, and `root` the name
// that its outermost element must have.
Document parse_xml(std::string_view bytes, const std::string& file, std::string_view root,
                   const PropertyLookup& property);

// The file at `path` in the app unpacked in `folder`, if there is one.
std::optional<Document> open_xml(const std::filesystem::path& folder, const std::string& path,
                                 std::string_view root, const PropertyLookup& property);

std::string_view trim(std::string_view text);
std::string upper_case(std::string text);
std::string lower_case(std::string text);

}  // namespace cattery::descriptor
