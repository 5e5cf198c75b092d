#include "server/cli/help.h"

#include <fmt/format.h>

#include <string_view>
#include <vector>

namespace cattery::cli {
namespace {

struct HelpText {
  const char* command;
  std::string_view about;
  std::vector<std::string_view> examples;
};

std::vector<HelpText> help_texts() {
  return {
      {"run",
       "It creates the folders that the home lacks, and reads conf/cattery.yaml if there is one.\n"
       "By default the apps are on port 8080, and the console and the admin API on "
       "127.0.0.1:8081.\n"
       "Ctrl-C or SIGTERM lets the requests under way finish, and saves the sessions.",
       {"run --home ~/site"}},
      {"list",
       "It shows each app's path, state and generation, and why its last change failed.",
       {"list --home ~/site", "list --url https://node1:8444 --json"}},
      {"deploy",
       "It returns once the new release serves. If it cannot start, the old one serves on and\n"
       "the exit code is 1. A name may end in a version, as in shop##42.war.",
       {"deploy shop.war --home ~/site", "deploy target/shop-1.4.war --name ROOT"}},
      {"reload",
       "Requests and sessions move to the new generation. If that fails, the old release "
       "serves on.",
       {"reload shop"}},
      {"stop",
       "Its requests under way may finish, and later ones get 404. Its sessions wait for its "
       "start.",
       {"stop shop"}},
      {"start", "It gets back the sessions that it had when it was stopped.", {"start shop"}},
      {"rollback",
       "The server keeps the release before the current one. A second rollback undoes the first.",
       {"rollback shop"}},
      {"undeploy",
       "Its files in webapps/, its kept releases and the sessions in memory are gone for good. An "
       "app\n"
       "whose files are elsewhere keeps them, and returns when they change or the server restarts.",
       {"undeploy shop", "undeploy 'shop##42'"}},
      {"leaks",
       "It forces a collection, which pauses every app. For each old generation it shows what was\n"
       "repaired, and for a leak the references that lead to its class loader.",
       {"leaks --home ~/site"}},
      {"check",
       "It needs no server, and runs none of the app's code. Each finding is named after the "
       "error\n"
       "that the JVM would throw.",
       {"check shop.war", "check shop.war --home ~/site --json"}},
      {"classes",
       "Each has its jar, and whether it is loaded, linked or initialised.",
       {"classes shop | grep guava"}},
      {"why",
       "It shows the step that answers, and the copies that lose. It loads nothing.",
       {"why shop org.slf4j.Logger", "why shop logback.xml"}},
      {"trace",
       "Each line has the step that found the class, its jar, and the time that it took.",
       {"trace shop", "trace shop --json > loads.jsonl"}},
      {"patch",
       "It swaps all the classes or none. A new field, method or lambda needs a deploy.",
       {"patch shop target/classes", "patch shop Cart.class"}},
      {"inspect",
       "It needs no server and no JDK.",
       {"inspect Cart.class", "inspect shop.war com.shop.Cart"}},
      {"hash-password",
       "It prints what goes into conf/cattery.yaml in place of the password.",
       {"hash-password", "hash-password --user clerk --realm Office"}},
  };
}

}  // namespace

void add_help_texts(CLI::App& program) {
  program.footer(
      "`cattery COMMAND --help` says more. The exit code is 0 for success, 1 for a failure or a\n"
      "fault that was found, and 2 for wrong usage.");
  for (const HelpText& text : help_texts()) {
    program.get_subcommand(text.command)
        ->footer(fmt::format("{}\n\nFor example:\n  cattery {}", text.about,
                             fmt::join(text.examples, "\n  cattery ")));
  }
}

}  // namespace cattery::cli
