#pragma once

#include <boost/json/value.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// An HTTP client for loopback. Whatever it waits for, it throws std::runtime_error after a minute.
namespace cattery::test {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Response {
  int status = 0;
  Headers headers;
  std::string body;

  std::optional<std::string> header(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  // "name=value" from the Set-Cookie of that name, ready to be sent back; empty if there is none.
  std::string cookie(std::string_view name = "JSESSIONID") const;
  boost::json::value json() const;
};

std::ostream& operator<<(std::ostream& out, const Response& response);

class Connection {
 public:
  explicit Connection(std::uint16_t port);
  Connection(Connection&&) noexcept;
  ~Connection();

  // Adds Host, unless `headers` has it, and Content-Length.
  Response request(std::string_view method, std::string_view target, const Headers& headers = {},
                   std::string_view body = {});

  void send(std::string_view bytes);
  void stop_sending();
  // The next response, be it an interim one. Throws if it is cut off.
  Response receive(bool to_head_request = false);
  // The next `size` bytes. Throws if the server closes first.
  std::string receive_bytes(std::size_t size);
  // The bytes as they come, up to and including `text`.
  std::string receive_until(std::string_view text);
  // The bytes as they come, until the server closes.
  std::string receive_rest();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cattery::test
