#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "server/http/message.h"
#include "server/http/open_file.h"
#include "server/http/pace.h"

namespace cattery::http {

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
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual const Request& request() const = 0;
  virtual const Peer& peer() const = 0;

  // Runs `call`, which may block, soon: on this loop's thread if `pace` says that such calls are
  // quick, else on a worker. If too many are waiting, answers 503 and drops `call` instead.
  // `call` must not throw. `pace` must last as long as the exchange.
  virtual void run(Pace& pace, std::function<void()> call) = 0;

  // Waits for some of the body. The first call answers "Expect: 100-continue". Not for a handler:
  // whatever waits goes through run().
  virtual ReadResult read(std::span<char> into) = 0;
  // How much read() would give without waiting.
  virtual std::size_t available() = 0;

  // Starts the response. The head goes out with the first write() or finish().
  virtual void begin(ResponseHead head) = 0;
  // Sends `data` now, and waits while the client is far behind.
  virtual Io write(std::string_view data) = 0;
  // Sends `data` and ends the response. Never waits. If nothing was written before, the response
  // gets a Content-Length. One that falls short of its Content-Length closes the connection.
  virtual Io finish(std::string_view data) = 0;
  // Sends `parts` and ends the response. Never waits.
  virtual Io finish(OpenFile file, std::vector<FilePart> parts) = 0;
  // Cuts the connection once what was written has gone out, so the client can tell that it failed.
  virtual void abort() = 0;

  // Keeps `thing` until the exchange is destroyed. Only the handler calls it.
  virtual void hold(std::shared_ptr<const void> thing) = 0;
};

// Takes each request, on its loop's thread. It must neither block nor throw.
using Handler = std::function<void(std::shared_ptr<Exchange>)>;

}  // namespace cattery::http
