#include "server/http/client.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>
#include <cstring>

#include "server/http/fields.h"
#include "server/http/outbox.h"

namespace cattery::http {
namespace {

boost::urls::url url_of(const ClientRequest& request) {
  const auto base = boost::urls::parse_uri(request.base_url);
  if (!base || base->scheme() != "http" || base->host().empty()) {
    throw std::runtime_error(
        fmt::format("\"{}\" is no URL such as http://127.0.0.1:8081.", request.base_url));
  }
  boost::urls::url url = *base;
  if (!url.segments().empty() && url.segments().back().empty()) url.segments().pop_back();
  for (const std::string& segment : request.segments) url.segments().push_back(segment);
  return url;
}

// Takes the whole lines out of `body`.
bool hand_over_lines(std::string& body, const ClientRequest& request) {
  std::size_t begin = 0;
  for (std::size_t end = 0; (end = body.find('\n', begin)) != std::string::npos; begin = end + 1) {
    if (!request.on_line(std::string_view(body).substr(begin, end - begin))) return false;
  }
  body.erase(0, begin);
  return true;
}

}  // namespace

ClientResponse fetch(const ClientRequest& request) {
  namespace beast = boost::beast;
  const boost::urls::url url = url_of(request);

  OpenFile body;
  FilePart message;
  if (!request.body.empty()) {
    body = OpenFile(::open(request.body.c_str(), O_RDONLY | O_CLOEXEC));
    if (!body) {
      throw std::runtime_error(
          fmt::format("{} cannot be read: {}.", request.body.string(), std::strerror(errno)));
    }
    message.length = std::filesystem::file_size(request.body);
  }
  Fields fields;
  fields.add("Host", std::string(url.encoded_host_and_port()))
      .add("Authorization", "Bearer " + request.bearer_token)
      .add("Content-Length", std::to_string(message.length));
  message.text = fmt::format("{} {} HTTP/1.1\r\n{}\r\n", request.method,
                             std::string(url.encoded_path()), fields.wire());

  bool has_begun = false;
  try {
    boost::asio::io_context io;
    boost::asio::ip::tcp::socket socket(io);
    boost::asio::connect(socket,
                         boost::asio::ip::tcp::resolver(io).resolve(
                             url.host_address(), url.has_port() ? std::string(url.port()) : "80"));
    // A server that refuses the request may stop reading it, and has its reason waiting.
    Outbox(socket.native_handle()).send(std::move(body), {std::move(message)});

    beast::flat_buffer buffer;
    buffer.reserve(64 << 10);  // Or it reads 512 bytes at a time.
    beast::http::response_parser<beast::http::string_body> parser;
    parser.body_limit(request.on_line ? UINT64_MAX : std::uint64_t{1} << 30);
    beast::http::read_header(socket, buffer, parser);
    has_begun = true;
    const bool by_line = request.on_line && parser.get().result_int() == 200;
    while (!parser.is_done()) {
      beast::http::read_some(socket, buffer, parser);
      if (by_line && !hand_over_lines(parser.get().body(), request)) break;
    }
    return {static_cast<int>(parser.get().result_int()), std::move(parser.get().body())};
  } catch (const boost::system::system_error& error) {
    if (has_begun) {
      throw std::runtime_error(fmt::format(
          "The answer from {} was cut off: {}. The server has ended, or waited too long "
          "for it to be read.",
          request.base_url, error.code().message()));
    }
    throw std::runtime_error(fmt::format("No answer came from {}: {}. Is the server running?",
                                         request.base_url, error.code().message()));
  }
}

}  // namespace cattery::http
