#include "server/http/traffic.h"
#include "tests/server/http/http2_client.h"
#include "tests/server/http/wire.h"
#include "tests/support/process.h"

namespace cattery::http {
namespace {

class Accounting : public WireTest {
 protected:
  void SetUp() override {
    options.access_log = [this](std::string_view line) {
      const std::lock_guard lock(mutex);
      lines.emplace_back(line.substr(line.find('"')));
    };
    serve_by_hand();
  }
  void TearDown() override { server.reset(); }

  std::string next_line() {
    std::string line;
    test::eventually([&] {
      const std::lock_guard lock(mutex);
      if (taken == lines.size()) return false;
      line = lines[taken++];
      return true;
    });
    return line;
  }

  Traffic traffic;
  std::mutex mutex;
  std::vector<std::string> lines;
  std::size_t taken = 0;
};

TEST_F(Accounting, AClientThatLeavesIsNotTheServersError) {
  Http2Client client(server->port());
  for (const bool has_begun : {false, true}) {
    const int id = client.get("/left");
    auto exchange = next();
    exchange->count_in(traffic);
    exchange->begin({});
    if (has_begun) exchange->write("ab");
    client.cancel(id);
    client.settle();
    std::exchange(exchange, nullptr)->abort();
    EXPECT_EQ(next_line(), has_begun ? "\"GET /left HTTP/2.0\" 200 2 \"-\" \"-\"\n"
                                     : "\"GET /left HTTP/2.0\" 499 - \"-\" \"-\"\n");
  }
  EXPECT_EQ(traffic.counts().errors, 0);
  EXPECT_EQ(traffic.counts().client_errors, 1);
}

TEST_F(Accounting, AnUpgradeCountsOnceAndAtOnce) {
  test::Connection client(server->port());
  client.send("GET /socket HTTP/1.1\r\nHost: a\r\n\r\n");
  auto exchange = next();
  exchange->count_in(traffic);
  ASSERT_TRUE(exchange->upgrade({}));
  EXPECT_EQ(next_line(), "\"GET /socket HTTP/1.1\" 101 - \"-\" \"-\"\n");
  std::exchange(exchange, nullptr)->abort();
  server.reset();
  EXPECT_EQ(lines.size(), 1);
  EXPECT_EQ(traffic.counts().requests(), 1);
  EXPECT_EQ(traffic.counts().errors, 0);
}

}  // namespace
}  // namespace cattery::http
