#include <future>

#include "tests/e2e/io/io_test.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Listeners = IoTest;

TEST_F(Listeners, HearOfEachPieceAfterTheDispatchAndThenOfTheEnd) {
  Connection client = open("POST", "/do/read", kChunked);
  client.send("3\r\none\r\n");
  EXPECT_EQ(events(2), "returning, data one");
  client.send("3\r\ntwo\r\n");
  EXPECT_EQ(events(1), "data two");
  client.send("0\r\nSum: 6\r\n\r\n");
  EXPECT_EQ(events(1), "all read");
  EXPECT_EQ(client.receive().body, "onetwo|true|{sum=6}");

  EXPECT_EQ(client.request("POST", "/app/do/read", {}, "whole").body, "whole|true|{}");
  EXPECT_EQ(events(3), "returning, data whole, all read");
  EXPECT_EQ(client.request("GET", "/app/do/read").body, "|true|{}");
  EXPECT_EQ(events(2), "returning, all read");
}

TEST_F(Listeners, AskForABodyThatTheClientHoldsBack) {
  Connection client = open("POST", "/do/read", "Content-Length: 2\r\nExpect: 100-continue\r\n");
  EXPECT_EQ(client.receive().status, 100);
  client.send("ok");
  EXPECT_EQ(client.receive().body, "ok|true|{}");
  EXPECT_EQ(events(3), "returning, data ok, all read");
}

TEST_F(Listeners, MoreCanWaitThanThereAreThreads) {
  constexpr int kClients = 450;
  std::vector<Connection> clients;
  clients.reserve(kClients);
  for (int i = 0; i < kClients; ++i) {
    clients.push_back(open("POST", "/do/echo", "Content-Length: 1\r\nExpect: 100-continue\r\n"));
    ASSERT_EQ(clients.back().receive().status, 100);
  }
  for (Connection& client : clients) client.send("x");
  for (Connection& client : clients) ASSERT_EQ(client.receive().body, "x");
}

TEST_F(Listeners, RefuseWhatTheSpecificationForbids) {
  EXPECT_EQ(open("POST", "/do/misuse", "Content-Length: 5\r\n").receive().body,
            "IllegalStateException|NullPointerException|IllegalStateException|false|"
            "IllegalStateException|IllegalStateException|IllegalStateException|"
            "IllegalStateException");
}

TEST_F(Listeners, HearOfABrokenBodyAndMayAnswerIt) {
  for (const auto& [path, status] : {std::pair("/do/read", 400), {"/do/read?answer", 422}}) {
    Connection client = open("POST", path, kChunked);
    EXPECT_EQ(events(1), "returning");
    client.send("no size\r\n");
    EXPECT_EQ(client.receive().status, status);
    EXPECT_EQ(events(1), "read error IOException");
  }
  EXPECT_THAT(server->log(), Not(HasSubstr("/app/do/read failed")));
}

TEST_F(Listeners, HearOfTheirOwnFailure) {
  EXPECT_EQ(server->request("POST", "/app/do/throwing", {}, "x").status, 500);
  EXPECT_EQ(events(1), "read error ArithmeticException");
  EXPECT_TRUE(server->logs("ArithmeticException: from the listener"));
}

TEST_F(Listeners, DoNotStopTheAsyncTimeout) {
  EXPECT_EQ(open("POST", "/do/read?timeout=50", kChunked).receive().status, 500);
  EXPECT_EQ(events(1), "returning");
}

TEST_F(Listeners, EndWithADispatchWhichReadsAndWritesBuffers) {
  EXPECT_EQ(server->request("POST", "/app/do/dispatched", {}, "abcdefg").body,
            "abcd|4|2|6|0|efg|3|2|5|0|");
}

TEST_F(Listeners, AWriterResumesWhenTheClientCatchesUp) {
  EXPECT_TRUE(flood("wait").receive().body == std::string(kFlood, 'x') + ".resumed");
}

TEST_F(Listeners, WhatIsUnsentAtCompletionStillArrives) {
  Connection client = flood("complete");
  EXPECT_EQ(client.receive().body.size(), kFlood + 1);
  EXPECT_EQ(client.request("GET", "/app/do/echo").status, 200);
}

TEST_F(Listeners, AWriterHearsThatTheClientHasGone) {
  flood("wait");
  EXPECT_EQ(events(1), "write error IOException");
}

TEST_F(Listeners, BothTogetherCopyALongBody) {
  const std::string text = long_text();
  Connection client = open("POST", "/do/echo", fmt::format("Content-Length: {}\r\n", text.size()));
  auto sent = std::async(std::launch::async, [&] { client.send(text); });
  EXPECT_TRUE(client.receive().body == text);
  sent.get();
}

}  // namespace
}  // namespace cattery::test
