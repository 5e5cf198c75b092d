#include "tests/support/server.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <iostream>

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

void expect_none_of(std::initializer_list<std::string_view> signs, const std::string& output) {
  for (const std::string_view sign : signs) {
    const std::size_t at = output.find(sign);
    if (at != std::string::npos) ADD_FAILURE() << output.substr(at, 4000);
  }
}

void expect_soundness(const std::string& output) {
  expect_none_of({"in native method", "A fatal error has been detected", "AddressSanitizer",
                  ": runtime error: "},
                 output);
}

std::uint16_t port_after(const std::string& log, const std::string& words) {
  const std::string start = words + "://127.0.0.1:";
  const std::size_t at = log.find(start);
  return at == std::string::npos ? 0 : std::stoi(log.substr(at + start.size(), 6));
}

}  // namespace

std::string cattery_binary() {
  const char* name = std::getenv("CATTERY_BINARY");
  return name ? (build_dir() / "bin" / name).string() : optimised_binary();
}

std::string optimised_binary() { return build_dir() / "bin/cattery"; }

CommandResult run_cattery(std::vector<std::string> arguments,
                          const std::vector<std::string>& environment) {
  arguments.insert(arguments.begin(), cattery_binary());
  CommandResult result = run_program(arguments, environment);
  expect_soundness(result.err);
  return result;
}

Server::Server(const std::string& folder) : home_(above_home_ / folder) { configure(""); }

Server::~Server() {
  if (pid_ != 0) {
    EXPECT_FALSE(has_ended(pid_)) << "The server ended by itself.";
    stop(SIGKILL);
  }
  if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0) {
    const std::string all = log();
    std::cerr << "--- The server's log:\n"
              << all.substr(all.size() - std::min<std::size_t>(all.size(), 20'000));
  }
}

Server& Server::configure(std::string_view yaml) {
  std::string text = fmt::format("\n{}\n", yaml);
  for (const std::string section : {"\nhttp:\n", "\nadmin:\n"}) {
    if (text.find(section) == std::string::npos) text += section;
    boost::replace_first(text, section, section + "  listen: 127.0.0.1:0\n");
  }
  write_file(home() / "conf/cattery.yaml", text.substr(1));
  return *this;
}

Server& Server::launch(std::vector<std::string> environment) {
  const fs::path file = output_ / "log";
  environment.emplace_back("JAVA_TOOL_OPTIONS=-Xcheck:jni");
  std::vector<std::string> command = command_;
  command.insert(command.end(), {"run", "--home", home()});
  pid_ = spawn(command, std::move(environment), file, file);
  const bool listening = eventually([this] {
    if (has_ended(pid_)) throw std::runtime_error("The server did not start:\n" + log());
    const std::string text = log();
    port_ = port_after(text, "Serving http");
    https_port_ = port_after(text, "Serving https");
    admin_port_ = port_after(text, "Admin endpoint at http");
    return port_ != 0;
  });
  if (!listening) throw std::runtime_error("The server did not listen.");
  return *this;
}

Server& Server::start() {
  launch();
  if (eventually([this] { return admin("GET", "/readyz").status == 200; })) return *this;
  throw std::runtime_error("The server did not get ready.");
}

int Server::stop(int signal) {
  this->signal(signal);
  return wait();
}

void Server::signal(int signal) const {
  if (pid_ == 0) throw std::logic_error("The server is not running.");
  ::kill(pid_, signal);
}

int Server::wait() {
  const int code = exit_code_of(std::exchange(pid_, 0));
  expect_soundness(log());
  if (counts_references_) expect_none_of({"WARNING: JNI"}, log());
  return code;
}

void Server::deploy(std::string_view name, const War& war) const {
  const Response response = try_deploy(name, war);
  if (response.status >= 300) throw std::runtime_error("The deploy failed: " + response.body);
}

Response Server::try_deploy(std::string_view name, const War& war) const {
  return admin("PUT", "/api/apps/" + boost::replace_all_copy(std::string(name), "#", "%23"),
               war.bytes());
}

Response Server::get(std::string_view target, const Headers& headers) const {
  return request("GET", target, headers);
}

Response Server::request(std::string_view method, std::string_view target, const Headers& headers,
                         std::string_view body) const {
  return connect().request(method, target, headers, body);
}

Response Server::admin(std::string_view method, std::string_view target,
                       std::string_view body) const {
  return Connection(admin_port_)
      .request(method, target, {{"Authorization", "Bearer " + token()}}, body);
}

std::string Server::token() const { return read_file(home() / "work/admin.token"); }

std::size_t Server::peak_resident_mb() const {
  const std::string status = read_file(fmt::format("/proc/{}/status", pid_));
  return std::stoul(status.substr(status.find("VmHWM:") + 6)) >> 10;
}

std::string Server::log() const {
  return fs::exists(output_ / "log") ? read_file(output_ / "log") : "";
}

bool Server::logs(std::string_view text) const {
  return eventually([&] { return log().find(text) != std::string::npos; });
}

}  // namespace cattery::test
