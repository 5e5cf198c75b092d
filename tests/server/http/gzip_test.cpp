#include "server/http/gzip.h"

#include <zlib.h>

#include "tests/server/http/http2_client.h"
#include "tests/server/http/wire.h"

namespace cattery::http {
namespace {

// As much as `packed` gives, with a mark at the end of the stream.
std::string gunzip(std::string packed) {
  std::string plain(4 << 20, '\0');
  z_stream stream{reinterpret_cast<Bytef*>(packed.data()), static_cast<uInt>(packed.size()), 0,
                  reinterpret_cast<Bytef*>(plain.data()), static_cast<uInt>(plain.size())};
  inflateInit2(&stream, MAX_WBITS + 16);
  const bool whole = inflate(&stream, Z_SYNC_FLUSH) == Z_STREAM_END;
  inflateEnd(&stream);
  return plain.substr(0, stream.total_out) + (whole ? "$" : "");
}

Fields html() { return Fields().add("Content-Type", "Text/HTML; charset=utf-8"); }

// The fields that the response then has, but for its type.
std::string negotiated(const Fields& request, Fields response, int status = 200,
                       std::optional<std::uint64_t> size = 100) {
  ResponseHead head{status, std::move(response), size};
  negotiate_gzip({100, {"text/html"}}, request, head, size);
  return std::string(head.fields.remove("Content-Type").wire());
}

Fields accepting(std::string_view codings = "gzip") {
  return Fields().add("Accept-Encoding", codings);
}

constexpr std::string_view kVaries = "Vary: Accept-Encoding\r\n";
constexpr std::string_view kCompressed = "Vary: Accept-Encoding\r\nContent-Encoding: gzip\r\n";

TEST(GzipChoice, FollowsTheClientsQualities) {
  for (const char* codings : {"gzip", "br, GZIP ; q=0.001", "*", "x-gzip", "identity;q=0.5, gzip",
                              "gzip;q=1.0, identity", "*;q=0, gzip"}) {
    EXPECT_EQ(negotiated(accepting(codings), html()), kCompressed) << codings;
  }
  for (const char* codings :
       {"", "br", "gzip;q=0", "gzip; q=0.000, *", "*;q=0", "notgzip", "gzip;q=0.5, identity"}) {
    EXPECT_EQ(negotiated(accepting(codings), html()), kVaries) << codings;
  }
  EXPECT_EQ(negotiated({}, html()), kVaries);
}

TEST(GzipChoice, LeavesAloneWhatItMustNotChange) {
  EXPECT_EQ(negotiated(accepting(), html(), 200, std::nullopt), kCompressed);
  EXPECT_EQ(negotiated(accepting(), html(), 404), kCompressed);
  EXPECT_EQ(negotiated(accepting(), html(), 200, 99), "");
  EXPECT_EQ(negotiated(accepting(), Fields().add("Content-Type", "image/png")), "");
  for (const int status : {204, 205, 206, 304})
    EXPECT_EQ(negotiated(accepting(), html(), status), "");
  for (const auto& [name, value] : test::Headers{{"Content-Encoding", "br"},
                                                 {"Cache-Control", "private, no-transform"},
                                                 {"ETag", "\"v1\""}}) {
    EXPECT_EQ(negotiated(accepting(), html().add(name, value)), Fields().add(name, value).wire());
  }
}

TEST(GzipChoice, KeepsCachesRight) {
  const Fields file = html().add("ETag", "\"f\"").add("Accept-Ranges", "bytes");
  EXPECT_EQ(negotiated(accepting(), file),
            "Vary: Accept-Encoding\r\nETag: W/\"f\"\r\nContent-Encoding: gzip\r\n");
  EXPECT_EQ(
      negotiated(accepting().add("If-None-Match", "W/\"f\""), Fields().add("ETag", "\"f\""), 304),
      "ETag: W/\"f\"\r\nVary: Accept-Encoding\r\n");
  EXPECT_EQ(negotiated({}, html().add("Vary", "Cookie, accept-encoding")),
            "Vary: Cookie, accept-encoding\r\n");
  EXPECT_EQ(negotiated({}, html().add("Vary", "Cookie")),
            "Vary: Cookie\r\nVary: Accept-Encoding\r\n");
}

class Gzip : public WireTest {
 protected:
  Gzip() { options.gzip = {100, {"text/html"}}; }
  test::Response fetch(std::string_view method = "GET") const {
    return connect().request(method, "/", {{"Accept-Encoding", "gzip"}});
  }

  const std::string page = std::string(5000, 'p');
};

TEST_F(Gzip, AWholeBodyGetsItsNewLength) {
  serve([this](const auto& exchange) {
    exchange->begin({200, html(), page.size()});
    exchange->finish(page);
  });
  const test::Response response = fetch();
  EXPECT_EQ(gunzip(response.body), page + "$");
  EXPECT_EQ(response.header("Content-Length"), std::to_string(response.body.size()));
  EXPECT_EQ(connect().request("GET", "/").body, page);
  EXPECT_EQ(fetch("HEAD").header("Content-Encoding"), "gzip");
  EXPECT_EQ(fetch("HEAD").header("Content-Length"), std::nullopt);
}

TEST_F(Gzip, EachWriteCanBeReadAtOnce) {
  serve_by_hand();
  Http2Client client(server->port());
  const int id = client.get("/", {{"accept-encoding", "gzip"}});
  const auto exchange = next();
  exchange->begin({200, html()});
  exchange->write("one");
  EXPECT_TRUE(client.until([&] { return gunzip(client.streams[id].body) == "one"; }));
  exchange->write_now("two");
  EXPECT_TRUE(client.until([&] { return gunzip(client.streams[id].body) == "onetwo"; }));
  exchange->finish({});
  EXPECT_EQ(gunzip(client.response(id).body), "onetwo$");
}

TEST_F(Gzip, AFileIsCompressedAfterItsExchangeIsLetGo) {
  const std::string content = noise(3 << 20);
  serve([&](const auto& exchange) {
    exchange->begin({200, html(), content.size()});
    exchange->finish(file_with(content), {{"", 0, content.size()}});
  });
  EXPECT_TRUE(gunzip(fetch().body) == content + "$");
  EXPECT_EQ(fetch("HEAD").header("Content-Encoding"), "gzip");
  Http2Client client(server->port());
  const int id = client.get("/", {{"accept-encoding", "gzip"}});
  EXPECT_TRUE(gunzip(client.response(id).body) == content + "$");
}

TEST_F(Gzip, ABodyThatFallsShortIsStillSeenToFail) {
  serve([this](const auto& exchange) {
    exchange->begin({200, html(), page.size() + 1});
    exchange->finish(page);
  });
  EXPECT_THROW(fetch(), std::runtime_error);
}

}  // namespace
}  // namespace cattery::http
