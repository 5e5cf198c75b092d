#include "server/cli/commands.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <boost/json/serialize.hpp>
#include <csignal>

#include "server/cli/hash_password.h"
#include "server/cli/inspect.h"
#include "server/cli/outline.h"
#include "server/cli/remote.h"
#include "server/cli/run.h"
#include "server/cli/views.h"
#include "server/deploy/app_name.h"
#include "server/log/log.h"
#include "server/password/password.h"

namespace cattery::cli {
namespace {

using Json = boost::json::value;

// The commands that talk to a running server, and what they have in common.
class RemoteCommands {
 public:
  RemoteCommands(CLI::App& program, bool& as_json) : program_(program), as_json_(as_json) {
    add("list", "List the apps", show_apps, [this] { return remote_.call("GET", {"apps"}); });
    add_deploy();
    add_change("reload", "Start a new generation of an app, with its settings read again");
    add_change("stop", "Stop an app, and keep it in webapps/");
    add_change("start", "Start a stopped app");
    add_change("rollback", "Return an app to its previous good release");
    name_app(add("undeploy", "Stop an app and remove it from webapps/", show_app, [this] {
      return remote_.call("DELETE", {"apps", app_});
    }))->required();
    add("leaks", "Settle the retired generations and list them; exit 1 if one has leaked",
        show_retired, [this] { return leaks(); });
  }

  bool found_fault() const { return found_fault_; }

 private:
  CLI::App* add(const char* name, const char* summary, std::string (*view)(const Json&),
                const std::function<Json()>& call) {
    CLI::App* command = program_.add_subcommand(name, summary);
    command->add_option("--home", remote_.home, "The server's home; by default the current folder");
    command->add_option("--url", remote_.url,
                        "Its admin endpoint, with the token in CATTERY_TOKEN");
    command->add_flag("--json", as_json_, "Print the server's JSON");
    command->callback([this, view, call] {
      const Json answer = call();
      fmt::print("{}", as_json_ ? boost::json::serialize(answer) + "\n" : view(answer));
    });
    return command;
  }

  CLI::Option* name_app(CLI::App* command, const char* option = "app") {
    return command->add_option(option, app_, "The app's name, such as shop, ROOT or a#b")
        ->each([](const std::string& name) { deploy::check_app_name(name); });
  }

  void add_change(const char* verb, const char* summary) {
    name_app(add(verb, summary, show_app, [this, verb] {
      return remote_.call("POST", {"apps", app_, verb});
    }))->required();
  }

  void add_deploy() {
    CLI::App* command = add("deploy", "Deploy a WAR, and keep it in webapps/", show_app, [this] {
      if (!std::filesystem::is_regular_file(war_)) {
        throw std::runtime_error(fmt::format(
            "{} is no file. Name a WAR; a folder is deployed by copying it into webapps/.",
            war_.string()));
      }
      if (app_.empty()) app_ = war_.stem().string();
      return remote_.call("PUT", {"apps", app_}, war_);
    });
    command->add_option("war", war_, "The file, whose name is the app's unless --name is given")
        ->required();
    name_app(command, "--name");
  }

  Json leaks() {
    Json generations = remote_.call("POST", {"retired", "collect"});
    found_fault_ = std::ranges::any_of(
        generations.as_array(), [](const Json& each) { return each.at("state") == "leaked"; });
    return generations;
  }

  CLI::App& program_;
  bool& as_json_;
  Remote remote_;
  std::string app_;
  std::filesystem::path war_;
  bool found_fault_ = false;
};

void add_hash_password(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "hash-password", "Hash a password from the terminal or standard input, for security.users");
  CLI::Option* user =
      command->add_option("--user")->description("With --realm, make the user's DIGEST values too");
  CLI::Option* realm = command->add_option("--realm")->description("The app's <realm-name>");
  user->expected(1)->needs(realm);
  realm->expected(1)->needs(user);
  // CLI11's own refusal would quote the argument.
  command->allow_extras()->callback([=] {
    if (command->remaining_size() > 0) {
      throw CLI::ValidationError(
          "hash-password takes only --user and --realm. Type the password when it asks, or send it "
          "to standard input: other users can see a command's arguments.");
    }
    const std::string password = read_password();
    fmt::print("{}",
               *user ? user_settings(user->as<std::string>(), realm->as<std::string>(), password)
                     : password::hash(password) + "\n");
  });
}

void add_inspect(CLI::App& program, bool& as_json) {
  CLI::App* command = program.add_subcommand(
      "inspect", "Print a class file: its constants, members, bytecode and annotations");
  CLI::Option* file = command->add_option("file", "A class file, a jar or a WAR")->required();
  CLI::Option* name = command->add_option("class", "In an archive: a class's name, or its path");
  command->add_flag("--json", as_json, "Print JSON");
  command->callback([=, &as_json] {
    const Json found = inspect(file->as<std::string>(), *name ? name->as<std::string>() : "");
    fmt::print("{}", as_json ? boost::json::serialize(found) + "\n" : outline(found));
  });
}

}  // namespace

int execute(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  CLI::App program("Runs Java web archives side by side, and replaces them without a restart.",
                   "cattery");
  program.set_version_flag("--version", "cattery " CATTERY_VERSION);
  program.require_subcommand(0, 1);

  std::filesystem::path home = ".";
  program.add_subcommand("run", "Serve the apps in a home's webapps/")
      ->callback([&] { run(home); })
      ->add_option("--home", home, "The home; by default the current folder");
  bool as_json = false;
  RemoteCommands remote(program, as_json);
  add_inspect(program, as_json);
  add_hash_password(program);

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    if (as_json) fmt::print("{}\n", boost::json::serialize(Json{{"error", error.what()}}));
    fmt::print(stderr, "{}\n", log::printable(error.what()));
    return 1;
  }
  if (!program.get_subcommands().empty()) return remote.found_fault() ? 1 : 0;
  fmt::print(stderr, "{}", program.help());
  return 2;
}

}  // namespace cattery::cli
