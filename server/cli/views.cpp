#include "server/cli/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>
#include <map>
#include <set>
#include <vector>

#include "server/cli/check.h"
#include "server/log/log.h"

namespace cattery::cli {
namespace {

namespace json = boost::json;
using log::printable;
using Row = std::vector<std::string>;

// Texts in the order of their first use, each with the generations that it is true of.
using Numbers = std::set<std::int64_t>;
using Groups = std::vector<std::pair<std::string, Numbers>>;

void add_to(Groups& groups, const std::string& text, const json::value& generation) {
  auto group = std::ranges::find(groups, text, &Groups::value_type::first);
  if (group == groups.end()) group = groups.insert(group, {text, {}});
  group->second.insert(generation.at("generation").to_number<std::int64_t>());
}

// Such as "1-40, 42".
std::string ranges_text(const Numbers& numbers) {
  std::string text;
  for (const std::int64_t number : numbers) {
    if (!numbers.contains(number - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ", ", number);
    } else if (!numbers.contains(number + 1)) {
      text += fmt::format("-{}", number);
    }
  }
  return text;
}

std::string generations_text(const Numbers& numbers) {
  return (numbers.size() == 1 ? "generation " : "generations ") + ranges_text(numbers);
}

std::string path_text(const json::value& leak) {
  if (leak.at("path").as_array().empty()) return cell(leak, "why_no_path") + "\n";
  std::string text = "Its class loader is held by:\n";
  for (const json::value& step : leak.at("path").as_array()) {
    text += indented(printable(step.as_string()));
  }
  return text;
}

// Reports differ in details such as a thread's number, so each repair shows only its latest ones.
std::string repairs_text(const std::string& app, const std::vector<const json::value*>& retired) {
  Groups needed;
  std::map<std::string, std::string> latest;
  for (const json::value* generation : retired) {
    std::map<std::string, std::string> details;
    for (const json::value& mend : generation->at("repairs").as_array()) {
      add_to(needed, cell(mend, "repair"), *generation);
      details[cell(mend, "repair")] += indented(cell(mend, "detail"));
    }
    for (const auto& [repair, text] : details) latest[repair] = text;
  }
  std::string text;
  for (const auto& [repair, numbers] : needed) {
    text += fmt::format("\n{}, {}, needed the repair {}{}:\n{}", app, generations_text(numbers),
                        repair, numbers.size() == 1 ? "" : ". The last time", latest[repair]);
  }
  return text;
}

}  // namespace

std::string cell(const json::value& object, std::string_view key) {
  const json::value& value = object.at(key);
  if (value.is_null()) return "-";
  return printable(value.is_string() ? std::string(value.get_string()) : json::serialize(value));
}

std::string indented(const std::string& text) {
  return "  " + boost::replace_all_copy(text, "\n", "\n  ") + "\n";
}

std::string table(const std::vector<Row>& rows) {
  constexpr std::size_t kWidestColumn = 60;  // A longer cell shifts only its own row.
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].size() <= kWidestColumn) widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      text += fmt::format("{:{}}  ", row[i], widths[i]);
    text += row.back();
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string show_apps(const json::value& apps) {
  if (apps.as_array().empty()) return "No app is deployed.\n";
  std::vector<Row> rows{{"APP", "PATH", "STATE", "GENERATION", "STARTED", "VERSION"}};
  std::string patches;
  std::string errors;
  for (const json::value& app : apps.as_array()) {
    rows.push_back({cell(app, "name"), cell(app, "path"), cell(app, "state"),
                    cell(app, "generation"), cell(app, "started_at"), cell(app, "version")});
    if (!app.at("patches").as_array().empty()) {
      patches += fmt::format("\nPatched in {}, until its next reload:\n", cell(app, "name"));
    }
    for (const json::value& each : app.at("patches").as_array()) {
      patches += indented(cell(each, "class") + " at " + cell(each, "at"));
    }
    if (app.at("last_error").is_null()) continue;
    errors += fmt::format("\nLast error of {}:\n{}", cell(app, "name"),
                          indented(cell(app, "last_error")));
  }
  return table(rows) + patches + errors;
}

std::string show_app(const json::value& app) {
  if (app.at("state") != "serving") {
    return fmt::format("{} is {}.\n", cell(app, "name"), cell(app, "state"));
  }
  const std::string text = fmt::format("{} is serving {} as generation {}.\n", cell(app, "name"),
                                       cell(app, "path"), cell(app, "generation"));
  return text + show_findings(app.at("findings"));
}

std::string show_retired(const json::value& generations) {
  if (generations.as_array().empty()) return "No generation has been retired.\n";
  std::map<std::string, std::vector<const json::value*>> by_app;
  for (const json::value& each : generations.as_array()) by_app[cell(each, "app")].push_back(&each);

  std::vector<Row> rows{{"APP", "GENERATION", "STATE"}};
  std::string repairs;
  std::string leaks;
  for (const auto& [app, retired] : by_app) {
    Groups states;
    Groups paths;
    for (const json::value* each : retired) {
      add_to(states, cell(*each, "state"), *each);
      if (each->at("state") == "leaked") add_to(paths, path_text(*each), *each);
    }
    for (const auto& [state, numbers] : states) rows.push_back({app, ranges_text(numbers), state});
    for (const auto& [path, numbers] : paths) {
      leaks += fmt::format("\n{}, {}, leaked. {}", app, generations_text(numbers), path);
    }
    repairs += repairs_text(app, retired);
  }
  return table(rows) + repairs + leaks;
}

}  // namespace cattery::cli
