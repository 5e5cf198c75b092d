#pragma once

#include <CLI/App.hpp>
#include <boost/json/value.hpp>
#include <functional>
#include <string>

#include "server/cli/remote.h"

namespace cattery::cli {

// What a command leaves for the program's end.
struct Outcome {
  bool as_json = false;      // --json was given, so a failure is printed as JSON too.
  bool found_fault = false;  // The exit status is 1.
};

// Adds commands that talk to a running server. It lasts until the command has run.
class RemoteCommands {
 public:
  using Json = boost::json::value;

  RemoteCommands(CLI::App& program, Outcome& outcome) : program_(program), outcome_(outcome) {}

  // A command with --home, --url and --json. The caller gives it its callback.
  CLI::App* add(const char* name, const char* summary);
  // One that prints the result of `call`: as it is with --json, or else through `view`.
  CLI::App* add(const char* name, const char* summary, std::string (*view)(const Json&),
                const std::function<Json()>& call);
  // Has `command` take an app's name, into app().
  CLI::Option* name_app(CLI::App* command, const char* option = "app");

  const Remote& server() const { return remote_; }
  const std::string& app() const { return app_; }
  Outcome& outcome() { return outcome_; }

 private:
  CLI::App& program_;
  Outcome& outcome_;
  Remote remote_;
  std::string app_;
};

}  // namespace cattery::cli
