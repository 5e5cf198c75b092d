#include <fmt/format.h>
#include <libxml/entities.h>
#include <libxml/parser.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "server/descriptor/xml.h"

namespace cattery::descriptor {
namespace {

constexpr std::size_t kLargestDocument = 16 << 20;

std::string_view view(const xmlChar* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

// Fills in ${name} and ${name:-fallback}.
std::string fill_in(std::string_view text, const PropertyLookup& property) {
  std::string result;
  while (true) {
    std::size_t start = text.find("${");
    std::size_t end = text.find('}', start);
    if (end == std::string_view::npos) return result.append(text);
    std::string inner(text.substr(start + 2, end - start - 2));
    std::size_t split = inner.find(":-");
    std::string name = inner.substr(0, split);
    std::optional<std::string> value = property && !name.empty() ? property(name) : std::nullopt;
    if (!value && split != std::string::npos) value = inner.substr(split + 2);
    result.append(text.substr(0, start)).append(value.value_or("${" + inner + "}"));
    text.remove_prefix(end + 1);
  }
}

// Copies libxml2's tree. Entities are expanded here, since libxml2 can only be told to expand
// all of them, those that name a file included.
class TreeCopier {
 public:
  TreeCopier(const std::string& file, const PropertyLookup& property)
      : file_(file), property_(property) {}

  Element copy(const xmlNode* node) {
    Element element;
    element.name = view(node->name);
    size_ += element.name.size();
    element.place = fmt::format("{}:{}", file_, xmlGetLineNo(node));
    for (const xmlAttr* attribute = node->properties; attribute; attribute = attribute->next) {
      size_ += 16 + view(attribute->name).size();
      if (attribute->ns) continue;
      element.attributes[std::string(view(attribute->name))] =
          fill_in(content(attribute->children, element), property_);
    }
    element.text = fill_in(trim(content(node->children, element)), property_);
    return element;
  }

 private:
  std::string content(const xmlNode* first, Element& element) {
    std::string text;
    append(first, element, text);
    return text;
  }

  void append(const xmlNode* node, Element& element, std::string& text) {
    for (; node; node = node->next) {
      size_ += 16;
      if (node->type == XML_ELEMENT_NODE) {
        element.children.push_back(copy(node));
      } else if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) {
        text += view(node->content);
        size_ += view(node->content).size();
      } else if (node->type == XML_ENTITY_REF_NODE) {
        const xmlEntity* entity = xmlGetDocEntity(node->doc, node->name);
        if (!entity || entity->etype != XML_INTERNAL_GENERAL_ENTITY) {
          element.fail(fmt::format(
              "uses the entity &{};, whose text is not in this file. Write the text in its place.",
              view(node->name)));
        }
        append(entity->children, element, text);
      }
      if (size_ > kLargestDocument) element.fail("expands to more than 16 MB. Use fewer entities.");
    }
  }

  const std::string& file_;
  const PropertyLookup& property_;
  std::size_t size_ = 0;
};

// The first of the gravest errors: those after it are its consequences.
struct ParseError {
  xmlErrorLevel level = XML_ERR_NONE;
  int line = 1;
  std::string message = "the file is empty";
};

}  // namespace

Document parse_xml(std::string_view bytes, const std::string& file, std::string_view root,
                   const PropertyLookup& property) {
  if (bytes.size() > kLargestDocument) {
    throw std::runtime_error(file + ": larger than 16 MB, which is the limit for a descriptor.");
  }
  static std::once_flag once;
  std::call_once(once, xmlInitParser);

  ParseError first;
  xmlSetStructuredErrorFunc(&first, [](void* data, auto* error) {  // It is this thread's own.
    auto& known = *static_cast<ParseError*>(data);
    if (error->level <= known.level || !error->message) return;
    std::string_view message = error->message;
    if (error->code == XML_ERR_ENTITYREF_SEMICOL_MISSING) message = "an & must be written &amp;";
    if (message.find("XML_PARSE_HUGE") != message.npos) message = "it is nested too deeply";
    known = {error->level, std::max(error->line, 1),
             std::string(message.substr(0, message.find('\n')))};
  });
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> parsed(
      xmlReadMemory(bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr,
                    XML_PARSE_NONET | XML_PARSE_BIG_LINES),
      xmlFreeDoc);
  xmlSetStructuredErrorFunc(nullptr, nullptr);
  if (!parsed) {
    throw std::runtime_error(fmt::format("{}:{}: not well-formed XML ({}). Correct the file.", file,
                                         first.line, first.message));
  }

  Document document{file, std::string(parsed->intSubset ? view(parsed->intSubset->ExternalID) : ""),
                    TreeCopier(file, property).copy(xmlDocGetRootElement(parsed.get()))};
  if (document.root.name != root) {
    document.root.fail(fmt::format("is the outermost element, where <{}> belongs.", root));
  }
  return document;
}

std::optional<Document> open_xml(const std::filesystem::path& folder, const std::string& path,
                                 std::string_view root, const PropertyLookup& property) {
  if (!exists(folder / path)) return std::nullopt;
  std::ifstream file(folder / path, std::ios::binary);
  if (!file || !is_regular_file(folder / path)) {
    throw std::runtime_error(path + " is not a file that can be read. Pack the app again.");
  }
  std::string bytes(std::min(file_size(folder / path), kLargestDocument + 1), '\0');
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return parse_xml(bytes, path, root, property);
}

}  // namespace cattery::descriptor
