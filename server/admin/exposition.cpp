#include "server/admin/exposition.h"

#include <boost/algorithm/string/replace.hpp>

#include "server/log/log.h"

namespace cattery::admin {

void Exposition::begin(std::string_view name, std::string_view type, std::string_view help) {
  family_ = name;
  text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

void Exposition::add_text(Labels labels, std::string_view value, std::string_view suffix) {
  text_.append(family_).append(suffix);
  char before = '{';
  for (const auto& [name, text] : labels) {
    std::string escaped = log::valid_utf8(text);
    boost::replace_all(escaped, "\\", "\\\\");
    boost::replace_all(escaped, "\"", "\\\"");
    boost::replace_all(escaped, "\n", "\\n");
    text_ += fmt::format("{}{}=\"{}\"", std::exchange(before, ','), name, escaped);
  }
  text_.append(labels.size() == 0 ? " " : "} ").append(value).append("\n");
}

}  // namespace cattery::admin
