#include "server/cli/commands.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <boost/json/serialize.hpp>
#include <csignal>

#include "server/cli/check.h"
#include "server/cli/hash_password.h"
#include "server/cli/help.h"
#include "server/cli/inspect.h"
#include "server/cli/loading_commands.h"
#include "server/cli/outline.h"
#include "server/cli/patch.h"
#include "server/cli/process.h"
#include "server/cli/remote_commands.h"
#include "server/cli/run.h"
#include "server/cli/views.h"
#include "server/deploy/app_name.h"
#include "server/deploy/class_archive.h"
#include "server/deploy/failure.h"
#include "server/log/log.h"
#include "server/password/password.h"

namespace cattery::cli {
namespace {

using Json = boost::json::value;

void add_deploy(RemoteCommands& remote) {
  const auto war = std::make_shared<std::filesystem::path>();
  CLI::App* command =
      remote.add("deploy", "Deploy a WAR, and keep it in webapps/", show_app, [&remote, war] {
        if (!std::filesystem::is_regular_file(*war)) {
          throw std::runtime_error(fmt::format(
              "{} is no file. Name a WAR; a folder is deployed by copying it into webapps/.",
              war->string()));
        }
        const std::string app = remote.app().empty() ? war->stem().string() : remote.app();
        return remote.server().call("PUT", {"apps", app}, *war);
      });
  command->add_option("war", *war, "The file, whose name is the app's unless --name is given")
      ->required();
  remote.name_app(command, "--name");
}

void add_app_commands(RemoteCommands& remote) {
  const auto add_change = [&](const char* verb, const char* summary) {
    const auto call = [&remote, verb] {
      return remote.server().call("POST", {"apps", remote.app(), verb});
    };
    remote.name_app(remote.add(verb, summary, show_app, call))->required();
  };
  const auto undeploy = [&] { return remote.server().call("DELETE", {"apps", remote.app()}); };
  const auto leaks = [&] {
    Json generations = remote.server().call("POST", {"retired", "collect"});
    remote.outcome().found_fault = std::ranges::any_of(
        generations.as_array(), [](const Json& each) { return each.at("state") == "leaked"; });
    return generations;
  };

  remote.add("list", "List the apps", show_apps,
             [&] { return remote.server().call("GET", {"apps"}); });
  add_deploy(remote);
  add_change("reload", "Start a new generation of an app, with its settings read again");
  add_change("stop", "Stop an app, and keep it in webapps/");
  add_change("start", "Start a stopped app");
  add_change("rollback", "Return an app to its previous good release");
  remote
      .name_app(
          remote.add("undeploy", "Stop an app and remove it from webapps/", show_app, undeploy))
      ->required();
  remote.add("leaks", "Settle the retired generations and list them; exit 1 if one has leaked",
             show_retired, leaks);
}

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

void add_check(CLI::App& program, Outcome& outcome) {
  CLI::App* command =
      program.add_subcommand("check", "Say what would fail to link in an app; exit 1 for an error");
  const auto request = std::make_shared<CheckRequest>();
  command->add_option("app", request->app, "A WAR, or an app's folder")->required();
  command->add_option("--home", request->home,
                      "The home whose settings and lib/ apply; by default the current folder");
  command->add_option("--name", request->name, "The app's name there; by default the file's")
      ->each([](const std::string& name) {
        try {
          deploy::check_app_name(name);
        } catch (const deploy::Failure& failure) {
          throw CLI::ValidationError(failure.what());
        }
      });
  command->add_flag("--verify", request->verify, "Have the JVM verify each class too");
  command->add_flag("--json", outcome.as_json, "Print JSON");
  command->callback([request, &outcome] {
    const Json result = check(*request);
    outcome.found_fault = result.at("errors") != 0;
    fmt::print("{}", outcome.as_json ? boost::json::serialize(result) + "\n" : show_check(result));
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
  replace_ascii_locale();
  CLI::App program("Runs Java web archives side by side, and replaces them without a restart.",
                   "cattery");
  program.set_version_flag("--version", "cattery " CATTERY_VERSION);
  program.require_subcommand(0, 1);

  std::filesystem::path home = ".";
  program.add_subcommand("run", "Serve the apps in a home's webapps/")
      ->callback([&] { run(home); })
      ->add_option("--home", home, "The home; by default the current folder");
  Outcome outcome;
  RemoteCommands remote(program, outcome);
  add_app_commands(remote);
  add_check(program, outcome);
  add_loading_commands(remote);
  add_patch(remote);
  add_inspect(program, outcome.as_json);
  add_hash_password(program);
  add_help_texts(program);
  CLI::App* writer =
      program.add_subcommand(deploy::ClassArchive::kCommand)->group("")->prefix_command();
  writer->callback([writer] { deploy::ClassArchive::write(writer->remaining()); });

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    if (outcome.as_json) fmt::print("{}\n", boost::json::serialize(Json{{"error", error.what()}}));
    fmt::print(stderr, "{}\n", log::printable(error.what()));
    return 1;
  }
  if (!program.get_subcommands().empty()) return outcome.found_fault ? 1 : 0;
  fmt::print(stderr, "{}", program.help());
  return 2;
}

}  // namespace cattery::cli
