#include "loaders/migration/declared.h"

#include <libxml/parser.h>

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>

namespace cattery::migration {
namespace {

constexpr auto kClassElements = std::to_array<std::string_view>(
    {"servlet-class", "filter-class", "listener-class", "tag-class", "tagclass"});

const char* as_chars(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

std::string first_word_in(const xmlNode& element) {
  std::stringstream text;
  for (const xmlNode* node = element.children; node; node = node->next) {
    if (node->type == XML_TEXT_NODE) text << as_chars(node->content);
  }
  std::string word;
  text >> word;
  return word;
}

}  // namespace

std::vector<std::string> declared_classes(std::string_view xml) {
  xmlInitParser();
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr,
                    XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
      xmlFreeDoc);
  std::vector<std::string> names;
  for (xmlNode* component = xmlFirstElementChild(xmlDocGetRootElement(document.get())); component;
       component = xmlNextElementSibling(component)) {
    for (xmlNode* part = xmlFirstElementChild(component); part;
         part = xmlNextElementSibling(part)) {
      if (std::ranges::count(kClassElements, as_chars(part->name)) > 0) {
        names.push_back(first_word_in(*part));
      }
    }
  }
  return names;
}

}  // namespace cattery::migration
