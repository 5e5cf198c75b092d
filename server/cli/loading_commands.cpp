#include "server/cli/loading_commands.h"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/json/serialize.hpp>
#include <cstdio>

#include "server/cli/remote_commands.h"
#include "server/cli/views.h"

namespace cattery::cli {
namespace {

using Json = boost::json::value;
using Rows = std::vector<std::vector<std::string>>;

std::string source_cell(const Json& item) {
  return item.at("source").is_null() ? "(no file)" : cell(item, "source");
}

std::string show_classes(const Json& classes) {
  if (classes.as_array().empty()) return "It has loaded no class of its own.\n";
  Rows rows{{"CLASS", "STATE", "SOURCE"}};
  for (const Json& type : classes.as_array()) {
    rows.push_back({cell(type, "name"), cell(type, "state"), source_cell(type)});
  }
  return table(rows);
}

std::string verdict_of(const Json& why) {
  if (why.at("step").is_null()) return cell(why, "error");
  const bool is_loaded = why.at("step") == "cache" || why.at("step") == "loaded";
  const std::string origin =
      why.at("source").is_null() ? "with no file" : "from " + cell(why, "source");
  std::string text = fmt::format("{} {} {} (loader: {}).", cell(why, "name"),
                                 is_loaded ? "was loaded" : "comes", origin, cell(why, "loader"));
  if (why.at("first_step").is_null()) return text;
  return text + fmt::format(" The step {} found it.", cell(why, "first_step"));
}

std::string show_why(const Json& why) {
  Rows steps{{"STEP", "OUTCOME", "DETAIL"}};
  for (const Json& step : why.at("steps").as_array()) {
    steps.push_back({cell(step, "number") + " " + cell(step, "step"), cell(step, "outcome"),
                     cell(step, "detail")});
  }
  std::string text = fmt::format("{}\n\n{}\nThe order is {}: {}.\n", verdict_of(why), table(steps),
                                 cell(why, "order"), cell(why, "order_reason"));
  Rows copies{{"SHADOWED", "LOADER", "BECAUSE"}};
  for (const Json& copy : why.at("shadowed").as_array()) {
    copies.push_back({cell(copy, "source"), cell(copy, "loader"),
                      (copy.at("hidden") == true ? "hidden: " : "") + cell(copy, "reason")});
  }
  return copies.size() == 1 ? text : text + "\n" + table(copies);
}

// The server would resolve a ".." against its own part of the path.
std::vector<std::string> segments_of_name(const std::string& name) {
  std::vector<std::string> segments;
  for (const auto& part :
       std::filesystem::path(boost::trim_copy(name)).relative_path().lexically_normal()) {
    if (!part.empty() && part != ".") segments.push_back(part.string());
  }
  if (segments.empty() || segments.front() == "..") {
    throw CLI::ValidationError(fmt::format(
        "\"{}\" names nothing on a class path. Give a class, such as com.shop.Cart, or a resource, "
        "such as META-INF/MANIFEST.MF.",
        name));
  }
  return segments;
}

void add_why(RemoteCommands& commands) {
  const auto name = std::make_shared<std::string>();
  CLI::App* command = commands.add(
      "why", "Show where an app gets a class or resource from, and why; exit 1 if from nowhere",
      show_why, [&commands, name] {
        std::vector<std::string> path = segments_of_name(*name);
        path.insert(path.begin(), {"apps", commands.app(), "classes"});
        Json why = commands.server().look_up(std::move(path));
        commands.outcome().found_fault = why.at("step").is_null();
        return why;
      });
  commands.name_app(command)->required();
  command->add_option("class", *name, "Such as com.shop.Cart, com/shop/Cart.class or log4j2.xml")
      ->required();
}

// Empty for an event that is not worth a line.
std::string show_event(const Json& event) {
  const std::string kind = cell(event, "event");
  constexpr const char* kColumns = "{:15}  {:>3}  {:7}  {:6}  {:>9}  {}\n";
  if (kind == "begin") {
    return fmt::format(kColumns, "TIME (UTC)", "GEN", "EVENT", "STEP", "MS", "CLASS AND SOURCE");
  }
  if (kind == "end") return "The server is stopping.\n";
  if (kind == "dropped") {
    return fmt::format("{} events were dropped: they came faster than they were read.\n",
                       cell(event, "count"));
  }
  if (!event.as_object().contains("name")) return "";
  const Json& micros = event.at("duration_us");
  const std::string time = cell(event, "time");
  return fmt::format(
      kColumns, time.substr(time.find('T') + 1, 15), cell(event, "generation"), kind,
      cell(event, "step"),
      micros.is_null() ? "-" : fmt::format("{:.3f}", micros.to_number<double>() / 1000),
      cell(event, "name") + (event.at("loader").is_null() ? "" : "  " + source_cell(event)));
}

void add_trace(RemoteCommands& commands) {
  CLI::App* command =
      commands.add("trace", "Follow an app's class loads and unloads, until Ctrl-C");
  commands.name_app(command)->required();
  command->callback([&commands] {
    commands.server().follow({"apps", commands.app(), "trace"}, [&](const Json& event) {
      if (event.at("event") == "idle") return true;
      const std::string text =
          commands.outcome().as_json ? boost::json::serialize(event) + "\n" : show_event(event);
      // It ends with its reader, as in `cattery trace shop | head`.
      return std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
    });
  });
}

}  // namespace

void add_loading_commands(RemoteCommands& commands) {
  CLI::App* classes = commands.add(
      "classes", "List the classes that an app has loaded", show_classes,
      [&commands] { return commands.server().call("GET", {"apps", commands.app(), "classes"}); });
  commands.name_app(classes)->required();
  add_why(commands);
  add_trace(commands);
}

}  // namespace cattery::cli
