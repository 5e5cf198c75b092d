#include "tests/e2e/cluster/cluster.h"

#include <boost/algorithm/string/trim.hpp>

namespace cattery::test {

void Redis::start() {
  Daemon::start({"redis-server", "--bind", "127.0.0.1", "--port", std::to_string(port()), "--dir",
                 folder(), "--requirepass", "hush", "--appendonly", "yes", "--save", ""});
  EXPECT_TRUE(eventually([this] { return ask({"PING"}) == "PONG"; }));
}

std::string Redis::ask(std::vector<std::string> command) const {
  command.insert(command.begin(), {"redis-cli", "-p", std::to_string(port()), "-n", "2"});
  return boost::trim_copy(run_program(command, {"REDISCLI_AUTH=hush"}).out);
}

std::string Redis::yaml(const std::string& more) const {
  return fmt::format("sessions:\n  redis: redis://:hush@127.0.0.1:{}/2\n{}", port(), more);
}

void Cluster::start(Server& node, const std::string& more) {
  node.configure(redis.yaml(more.empty() ? "  timeout: 20s" : more)).start().deploy("shop", war());
}

void Cluster::start_both() {
  start(a);
  start(b);
}

std::string Cluster::run(const Server& node, const std::string& steps) {
  const Response response = node.get("/shop/run?" + steps, {{"Cookie", cookie}});
  if (response.status != 200) return std::to_string(response.status);
  if (!response.cookie().empty()) cookie = response.cookie();
  return response.body;
}

Connection Cluster::pause(const Server& node, const std::string& before,
                          const std::string& after) const {
  Connection connection = node.connect();
  connection.send(
      fmt::format("GET /shop/run?{},pause:go,{} HTTP/1.1\r\nHost: a\r\nCookie: {}\r\n\r\n", before,
                  after, cookie));
  EXPECT_TRUE(node.logs("paused at go."));
  return connection;
}

int Cluster::logged(const std::string& text) const {
  const std::string log = a.log() + b.log();
  int count = 0;
  for (auto at = log.find(text); at != std::string::npos; at = log.find(text, at + 1)) ++count;
  return count;
}

}  // namespace cattery::test
