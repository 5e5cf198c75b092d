#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/http/message.h"
#include "server/http/open_file.h"
#include "server/http/pace.h"

namespace cattery::http {

class Traffic;

enum class Io {
  ok,
  closed,     // The client has gone, or the exchange was finished or aborted.
  timed_out,  // The client neither sent nor took anything for too long.
  malformed,  // The request's body broke its framing.
};

struct ReadResult {
  Io status = Io::ok;
  std::size_t size = 0;  // With Io::ok, 0 is the end of the body.
};

// One request and its response. Any thread may call any method, for as long as it holds the
// exchange, which may be long after the handler has returned. The connection takes its next request
// when the last holder lets go; a response that is unfinished then is aborted, or is a 500 if
// nothing was sent. A body is left out where HTTP has none: for HEAD, 204 and 304.
// One thread may read while another writes.
class Exchange {
 public:
  // Called exactly once, on the loop and never from within one of these methods. It must neither
  // block nor throw; it may call run(). It is called early when another replaces it, and when the
  // exchange is finished, aborted or let go, so what it holds never keeps a finished exchange
  // alive. It must therefore ask again whether what it waited for has come.
  using Callback = std::function<void()>;

  virtual ~Exchange() = default;

  virtual const Request& request() const = 0;
  virtual const Peer& peer() const = 0;

  // Runs `call`, which may block, soon: on this loop's thread if `pace` says that such calls are
  // quick, else on a worker. If too many are waiting, or it waits too long, drops `call` and
  // answers 503, or aborts a response that has begun.
  // `call` must not throw. `pace` must last as long as the exchange.
  virtual void run(Pace& pace, std::function<void()> call) = 0;

  // Waits for some of the body. The first call answers "Expect: 100-continue". Not for a handler:
  // whatever waits goes through run().
  virtual ReadResult read(std::span<char> into) = 0;
  // How much read() would give without waiting.
  virtual std::size_t available() = 0;
  // Whether read() would return at once: with data, the end or a failure. It and when_readable()
  // answer "Expect: 100-continue" too.
  virtual bool readable() = 0;
  // For when readable() holds. A client that stays silent makes it hold, with Io::timed_out.
  virtual void when_readable(Callback callback) = 0;
  // The fields behind the body, perhaps none. Nothing until read() has given all of the body.
  virtual std::optional<Fields> trailers() = 0;

  // Sends an interim response, such as 103, unless the head has gone out or the client speaks
  // HTTP/1.0. `status` is 100, or from 102 to 199. Never waits.
  virtual Io inform(int status, const Fields& fields) = 0;
  // Sends a 101 with `fields`, which name the protocol in Connection and Upgrade. From then on
  // reads and writes are the connection's own bytes, beginning with those that came behind the
  // request's head; a read waits without a time limit, and gives the end when the client closes.
  // finish() closes the connection behind the backlog, and fails reads with Io::closed.
  // False, with nothing done, unless this is HTTP/1.1 and the head has yet to go out. Never waits.
  virtual bool upgrade(const Fields& fields) = 0;

  // Starts the response. The head goes out with the first write() or finish().
  virtual void begin(ResponseHead head) = 0;
  // Sends `data` now, and waits while the client is far behind.
  virtual Io write(std::string_view data) = 0;
  // As write(), but never waits: what the client does not take at once is kept, as the backlog.
  // The caller bounds that, by writing only while writable().
  virtual Io write_now(std::string_view data) = 0;
  // Whether the backlog is gone, or else the response is over: then a write says why.
  virtual bool writable() = 0;
  // For when writable() holds. A client that takes nothing for too long makes it hold.
  virtual void when_writable(Callback callback) = 0;
  // What finish() sends behind the body, if the head said `has_trailers`.
  virtual void set_trailers(Fields trailers) = 0;
  // Sends `data` and ends the response. Never waits. If nothing was written before, the response
  // gets a Content-Length. One that falls short of its Content-Length closes the connection.
  virtual Io finish(std::string_view data) = 0;
  // Sends `parts` and ends the response. Never waits.
  virtual Io finish(OpenFile file, std::vector<FilePart> parts) = 0;
  // Cuts the connection, or resets the HTTP/2 stream, so the client can tell that the response
  // failed. What write() sent goes out first; a backlog is lost.
  virtual void abort() = 0;

  // Keeps `thing` until the exchange is destroyed. Only the handler calls it.
  virtual void hold(std::shared_ptr<const void> thing) = 0;
  // Has it counted in `traffic` when it is destroyed or upgraded. Only the handler calls it.
  virtual void count_in(Traffic& traffic) = 0;
  // For the access log.
  virtual void name_user(std::string user) = 0;
};

// Takes each request, on its loop's thread. It must neither block nor throw.
using Handler = std::function<void(std::shared_ptr<Exchange>)>;

}  // namespace cattery::http
