#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "server/http/exchange.h"
#include "server/http/options.h"

namespace cattery::http {

// Serves HTTP/1.1 and HTTP/2 on one address, and over TLS on another if asked to. Any thread may
// use it. The process must ignore SIGPIPE.
class Server {
 public:
  // Takes the addresses, or throws std::runtime_error. Clients can connect from now on.
  explicit Server(const ServerOptions& options);
  // Cuts every connection, and waits until every exchange has been let go.
  ~Server();

  std::uint16_t port() const;
  std::string url() const;  // Such as "http://127.0.0.1:8080".
  // Only with `https` in the options.
  std::uint16_t https_port() const;
  std::string https_url() const;

  // Starts to answer. Call it once.
  void serve(Handler handler);

  // Takes no more connections, closes the idle ones, and the others after their response.
  // Returns whether all were gone by the deadline.
  bool drain(std::chrono::steady_clock::time_point deadline);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cattery::http
