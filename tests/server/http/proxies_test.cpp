#include <fmt/core.h>

#include "tests/server/http/wire.h"

namespace cattery::http {
namespace {

class Proxied : public WireTest {
 protected:
  void trust(std::vector<std::string> headers,
             std::vector<std::string> ranges = {"127.0.0.1", "10.0.0.0/8"}) {
    options.proxies = {std::move(ranges), std::move(headers)};
    serve([](const auto& exchange) {
      const Origin origin = origin_of(exchange->request(), exchange->peer());
      answer(*exchange, 200,
             fmt::format("{} {}://{}:{}", origin.remote_address, exchange->request().scheme(),
                         origin.server_name, origin.server_port));
    });
  }

  std::string seen(test::Headers headers) const {
    headers.emplace_back("Host", "shop");
    return connect().request("GET", "/", headers).body;
  }

  const test::Headers everything{{"X-Forwarded-For", "192.0.2.1"},
                                 {"X-Forwarded-Proto", "https"},
                                 {"X-Forwarded-Host", "outer:81"},
                                 {"X-Forwarded-Port", "82"},
                                 {"Forwarded", "for=192.0.2.2;proto=https;host=\"[::1]:83\""}};
};

TEST_F(Proxied, AStrangersWordCountsForNothing) {
  trust({"X-Forwarded-For", "X-Forwarded-Proto"}, {"10.0.0.0/8"});
  EXPECT_EQ(seen(everything), "127.0.0.1 http://shop:80");
}

TEST_F(Proxied, OnlyTheFieldsThatTheProxySetsCount) {
  trust({"x-forwarded-for", "X-Forwarded-Proto"});
  EXPECT_EQ(seen(everything), "192.0.2.1 https://shop:443");
  EXPECT_EQ(seen({}), "127.0.0.1 http://shop:80");
  trust({"X-Forwarded-Host"});
  EXPECT_EQ(seen(everything), "127.0.0.1 http://outer:81");
  EXPECT_EQ(seen({{"X-Forwarded-Host", "a/b"}}), "127.0.0.1 http://shop:80");
  trust({"X-Forwarded-Host", "X-Forwarded-Port"});
  EXPECT_EQ(seen(everything), "127.0.0.1 http://outer:82");
  trust({"Forwarded"});
  EXPECT_EQ(seen(everything), "192.0.2.2 https://[::1]:83");
}

TEST_F(Proxied, TheClientIsTheFirstStrangerFromTheRight) {
  trust({"X-Forwarded-For", "X-Forwarded-Proto"});
  for (const auto& [list, client] : test::Headers{{"10.9.9.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"},
                                                  {"10.0.0.3,10.0.0.2", "10.0.0.3"},
                                                  {"192.0.2.1:5000", "192.0.2.1"},
                                                  {"[2001:DB8:0::1]:5000", "2001:db8::1"},
                                                  {"::ffff:192.0.2.1", "192.0.2.1"},
                                                  {"10.9.9.9\", 192.0.2.1", "192.0.2.1"},
                                                  {"10.9.9.9, <b>", "unknown"}}) {
    EXPECT_EQ(seen({{"X-Forwarded-For", list}}), client + " http://shop:80") << list;
  }
  EXPECT_EQ(seen({{"X-Forwarded-For", "10.9.9.9"},
                  {"X-Forwarded-For", "192.0.2.1"},
                  {"X-Forwarded-Proto", "https, http"}}),
            "192.0.2.1 http://shop:80");
}

TEST_F(Proxied, AClientsOwnElementOfForwardedIsNeverRead) {
  trust({"Forwarded"});
  for (const char* list :
       {"for=10.9.9.9;proto=https;host=evil, for=192.0.2.1",
        "for=10.9.9.9;proto=https;x=\", for=192.0.2.1", "for=192.0.2.1;host=\"a,for=10.9.9.9\""}) {
    EXPECT_EQ(seen({{"Forwarded", list}}), "192.0.2.1 http://shop:80") << list;
  }
  EXPECT_EQ(seen({{"Forwarded", "For=\"[2001:db8::1]\";proto=https, for=10.0.0.2;proto=http"}}),
            "2001:db8::1 https://shop:443");
}

TEST_F(Proxied, AnUnknownOrContradictoryListOfFieldsStopsTheStart) {
  using testing::HasSubstr, testing::ThrowsMessage;
  EXPECT_THAT([&] { trust({"X-Real-IP"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("'X-Real-IP'. Choose from: Forwarded,")));
  EXPECT_THAT(([&] { trust({"Forwarded", "X-Forwarded-For"}); }),
              ThrowsMessage<std::runtime_error>(HasSubstr("List it alone")));
}

}  // namespace
}  // namespace cattery::http
