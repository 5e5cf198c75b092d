#include "tests/support/client.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <strings.h>
#include <sys/socket.h>

#include <boost/json/parse.hpp>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "server/http/open_file.h"

// Written by hand, so that the server's HTTP is not judged by the library that it is built on.
namespace cattery::test {
namespace {

[[noreturn]] void fail_to(const char* action) {
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("The client cannot {}", action));
}

Response parse_response_head(const std::string& head) {
  if (!head.starts_with("HTTP/1.1 ")) throw std::runtime_error("This is no response: " + head);
  Response response;
  response.status = std::stoi(head.substr(9, 3));
  std::istringstream lines(head.substr(head.find('\n') + 1));
  for (std::string line; std::getline(lines, line) && line != "\r";) {
    const std::size_t colon = line.find(':');
    const std::size_t value = colon + (line[colon + 1] == ' ' ? 2 : 1);
    response.headers.emplace_back(line.substr(0, colon),
                                  line.substr(value, line.size() - value - 1));
  }
  return response;
}

}  // namespace

std::optional<std::string> Response::header(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::vector<std::string> Response::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : headers) {
    if (::strcasecmp(key.c_str(), std::string(name).c_str()) == 0) values.push_back(value);
  }
  return values;
}

std::string Response::cookie(std::string_view name) const {
  for (const std::string& value : all("Set-Cookie")) {
    if (value.starts_with(std::string(name) + "=")) return value.substr(0, value.find(';'));
  }
  return "";
}

boost::json::value Response::json() const { return boost::json::parse(body); }

std::ostream& operator<<(std::ostream& out, const Response& response) {
  out << response.status << "\n";
  for (const auto& [name, value] : response.headers) out << name << ": " << value << "\n";
  return out << "\n" << response.body.substr(0, 2000);
}

struct Connection::State {
  // False at the end of the stream.
  bool fill() {
    std::string piece(64 << 10, '\0');
    const ssize_t size = ::recv(socket.get(), piece.data(), piece.size(), 0);
    if (size < 0 && errno != ECONNRESET) fail_to("receive");
    if (size > 0) input.append(piece, 0, size);
    return size > 0;
  }

  void need_more() {
    if (!fill()) throw std::runtime_error("The server closed after: " + input.substr(0, 500));
  }

  std::string take(std::size_t size) {
    while (input.size() < size) need_more();
    std::string taken = input.substr(0, size);
    input.erase(0, size);
    return taken;
  }

  http::OpenFile socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::uint16_t port = 0;
  std::string input;
};

Connection::Connection(std::uint16_t port) : state_(std::make_unique<State>()) {
  state_->port = port;
  const int socket = state_->socket.get();
  const timeval minute{60, 0};
  const int on = 1;
  ::setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &minute, sizeof minute);
  ::setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &minute, sizeof minute);
  ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    fail_to("connect");
  }
}

Connection::Connection(Connection&&) noexcept = default;
Connection::~Connection() = default;

Response Connection::request(std::string_view method, std::string_view target,
                             const Headers& headers, std::string_view body) {
  std::string text = fmt::format("{} {} HTTP/1.1\r\n", method, target);
  if (!Response{0, headers}.header("Host"))
    text += fmt::format("Host: 127.0.0.1:{}\r\n", state_->port);
  for (const auto& [name, value] : headers) text += fmt::format("{}: {}\r\n", name, value);
  if (!body.empty() || method == "POST" || method == "PUT") {
    text += fmt::format("Content-Length: {}\r\n", body.size());
  }
  send(text.append("\r\n").append(body));
  return receive(method == "HEAD");
}

void Connection::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(state_->socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) fail_to("send");
    bytes.remove_prefix(sent);
  }
}

void Connection::stop_sending() { ::shutdown(state_->socket.get(), SHUT_WR); }

Response Connection::receive(bool to_head_request) {
  Response response = parse_response_head(receive_until("\r\n\r\n"));
  const int status = response.status;
  if (to_head_request || status < 200 || status == 204 || status == 304) return response;
  if (const auto length = response.header("Content-Length")) {
    response.body = state_->take(std::stoull(*length));
  } else if (response.header("Transfer-Encoding") == "chunked") {
    while (const std::size_t size = std::stoull(receive_until("\r\n"), nullptr, 16)) {
      response.body += state_->take(size);
      if (state_->take(2) != "\r\n") throw std::runtime_error("A chunk is longer than it says.");
    }
    while (receive_until("\r\n") != "\r\n") continue;
  } else {
    response.body = receive_rest();
  }
  return response;
}

std::string Connection::receive_bytes(std::size_t size) { return state_->take(size); }

std::string Connection::receive_until(std::string_view text) {
  std::size_t at = 0;
  while ((at = state_->input.find(text)) == std::string::npos) state_->need_more();
  return state_->take(at + text.size());
}

std::string Connection::receive_rest() {
  while (state_->fill()) continue;
  return std::exchange(state_->input, {});
}

}  // namespace cattery::test
