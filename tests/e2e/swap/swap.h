#pragma once

#include <future>
#include <set>
#include <string>

#include "tests/support/probe.h"

namespace cattery::test {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

inline std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

class SwapTest : public ProbeTest {
 protected:
  std::future<Response> deploy_meanwhile(const std::string& version) const {
    return std::async(std::launch::async,
                      [this, version] { return server.try_deploy("shop", probe_war(version)); });
  }

  // Its answer can be received later.
  Connection send_admin(std::string_view method, std::string_view target,
                        std::string_view body = {}) const {
    Connection connection(server.admin_port());
    connection.send(fmt::format(
        "{} {} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n{}",
        method, target, server.token(), body.size(), body));
    return connection;
  }

  Connection send_request() const {
    Connection connection = server.connect();
    connection.send("GET /shop/probe/version HTTP/1.1\r\nHost: a\r\n\r\n");
    return connection;
  }

  void restart() {
    EXPECT_EQ(server.stop(), 0);
    server.start();
  }

  bool comes_to_fail_with(std::string_view reason) const {
    return eventually([&] { return last_error().find(reason) != std::string::npos; });
  }

  // Returns once the watcher has seen everything that was done before, and more than a folder's
  // rest has passed.
  void let_the_watcher_catch_up() {
    const std::string mark = std::to_string(++marks_);
    probe_war("mark-" + mark).write_folder(webapps("mark"));
    EXPECT_TRUE(comes_to_serve("mark-" + mark, "/mark"));
  }

  // By the app's own weak references.
  bool only_the_serving_loader_stays() const {
    return eventually([&] {
      server.admin("POST", "/api/retired/collect");
      return server.get("/shop/probe/loaders").body.starts_with("1 of");
    });
  }

 private:
  int marks_ = 0;
};

class EachStrategy : public SwapTest, public testing::WithParamInterface<std::string> {
 protected:
  EachStrategy() { configure(""); }

  // `keys` are more of the section "deploy", in flow style. Each deploy reads them anew.
  void configure(std::string_view keys) {
    server.configure(fmt::format("deploy: {{strategy: {}, {}}}", GetParam(), keys));
  }
  bool overlaps() const { return GetParam() == "overlap"; }
};

}  // namespace cattery::test
