#include "server/cli/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>
#include <vector>

namespace cattery::cli {
namespace {

namespace json = boost::json;
using Row = std::vector<std::string>;

std::string cell(const json::value& object, std::string_view key) {
  const json::value& value = object.at(key);
  if (value.is_null()) return "-";
  return printable(value.is_string() ? std::string(value.get_string()) : json::serialize(value));
}

std::string indented(const std::string& text) {
  return "  " + boost::replace_all_copy(text, "\n", "\n  ") + "\n";
}

std::string table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      text += fmt::format("{:{}}  ", row[i], widths[i]);
    text += row.back() + "\n";
  }
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte < ' ' && c != '\n') || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string show_apps(const json::value& apps) {
  if (apps.as_array().empty()) return "No app is deployed.\n";
  std::vector<Row> rows{{"APP", "PATH", "STATE", "GENERATION", "STARTED"}};
  std::string errors;
  for (const json::value& app : apps.as_array()) {
    rows.push_back({cell(app, "name"), cell(app, "path"), cell(app, "state"),
                    cell(app, "generation"), cell(app, "started_at")});
    if (app.at("last_error").is_null()) continue;
    errors += fmt::format("\nLast error of {}:\n{}", cell(app, "name"),
                          indented(cell(app, "last_error")));
  }
  return table(rows) + errors;
}

std::string show_app(const json::value& app) {
  if (app.at("state") != "serving") {
    return fmt::format("{} is {}.\n", cell(app, "name"), cell(app, "state"));
  }
  std::string text = fmt::format("{} is serving {} as generation {}.\n", cell(app, "name"),
                                 cell(app, "path"), cell(app, "generation"));
  for (const json::value& finding : app.at("findings").as_array()) {
    text += indented(cell(finding, "severity") + ": " + cell(finding, "message"));
  }
  return text;
}

std::string show_retired(const json::value& generations) {
  if (generations.as_array().empty()) return "No generation has been retired.\n";
  std::vector<Row> rows{{"APP", "GENERATION", "STATE"}};
  for (const json::value& each : generations.as_array()) {
    rows.push_back({cell(each, "app"), cell(each, "generation"), cell(each, "state")});
  }
  return table(rows);
}

}  // namespace cattery::cli
