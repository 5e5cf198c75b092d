#pragma once

#include <nghttp2/nghttp2.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/http/open_file.h"
#include "tests/support/client.h"

namespace cattery::http {

// Speaks HTTP/2 frame by frame, so that a test can do what no real client would. It sends what it
// is told to, whatever the windows, and opens its own only when told to.
class Http2Client {
 public:
  struct Stream {
    std::vector<test::Response> heads;  // The interim ones, the real one, then any trailers.
    std::string body;
    std::size_t window_granted = 0;
    bool ended = false;
    std::optional<std::uint32_t> reset;
  };

  explicit Http2Client(std::uint16_t port, std::uint32_t window = 1 << 30);
  Http2Client(const Http2Client&) = delete;
  ~Http2Client();

  // These return the stream's id.
  int get(const std::string& path, const test::Headers& more = {});
  int post(const std::string& path, const test::Headers& more = {});
  int open(const test::Headers& head, bool ends);

  void fields(int id, const test::Headers& fields, bool ends);
  void data(int id, std::string_view bytes, bool ends = false);
  void grant(int id, std::uint32_t size);
  void cancel(int id);
  void frame(int type, int flags, int id, std::string_view payload);

  // Takes frames until `done` holds. False if the server closes first.
  bool until(const std::function<bool()>& done);
  // Takes frames until the server has dealt with all that was sent.
  void settle();
  // Once it has ended or been reset.
  const Stream& outcome(int id);
  test::Response response(int id);

  std::map<int, Stream> streams;
  std::map<int, std::uint32_t> settings;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> go_aways;  // The last stream, and the error.

 private:
  std::optional<std::string> take(std::size_t size);
  void handle(int type, int flags, int id, const std::string& payload);
  test::Response decode(std::string_view block);

  OpenFile socket_;
  nghttp2_hd_inflater* inflater_ = nullptr;
  int next_id_ = 1;
  int pongs_ = 0;
};

}  // namespace cattery::http
