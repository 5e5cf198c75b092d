#include "server/cli/remote_commands.h"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "server/deploy/app_name.h"

namespace cattery::cli {

CLI::App* RemoteCommands::add(const char* name, const char* summary) {
  CLI::App* command = program_.add_subcommand(name, summary);
  command->add_option("--home", remote_.home, "The server's home; by default the current folder");
  command->add_option("--url", remote_.url, "Its admin endpoint, with the token in CATTERY_TOKEN");
  command->add_flag("--json", outcome_.as_json, "Print the server's JSON");
  return command;
}

CLI::App* RemoteCommands::add(const char* name, const char* summary,
                              std::string (*view)(const Json&), const std::function<Json()>& call) {
  return add(name, summary)->callback([this, view, call] {
    const Json answer = call();
    fmt::print("{}", outcome_.as_json ? boost::json::serialize(answer) + "\n" : view(answer));
  });
}

CLI::Option* RemoteCommands::name_app(CLI::App* command, const char* option) {
  return command->add_option(option, app_, "The app's name, such as shop, ROOT or a#b")
      ->each([](const std::string& name) { deploy::check_app_name(name); });
}

}  // namespace cattery::cli
