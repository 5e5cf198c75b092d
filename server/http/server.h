#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "server/http/exchange.h"

namespace cattery::http {

struct ServerOptions {
  std::string name;  // For its threads.
  std::string host;  // An IP address.
  std::uint16_t port = 0;
  std::size_t loops = 1;
  std::size_t workers = 1;
  std::size_t queue = 0;
  std::size_t max_header_size = 0;
  std::chrono::milliseconds timeout{};
};

// Serves HTTP/1.1 on one address. Any thread may use it. The process must ignore SIGPIPE.
class Server {
 public:
  // Takes the address, or throws std::runtime_error. Clients can connect from now on.
  explicit Server(const ServerOptions& options);
  // Cuts every connection, and waits until every exchange has been let go.
  ~Server();

  std::uint16_t port() const;
  std::string url() const;  // Such as "http://127.0.0.1:8080".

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
