#include "server/http/client.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>
#include <cstring>

#include "server/http/backlog.h"
#include "server/http/fields.h"

namespace cattery::http {
namespace {

boost::urls::url url_of(const ClientRequest& request) {
  const auto base = boost::urls::parse_uri(request.base_url);
  if (!base || (base->scheme() != "http" && base->scheme() != "https") || base->host().empty()) {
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

using boost::asio::ip::tcp;
using TlsSocket = boost::asio::ssl::stream<tcp::socket&>;

// It trusts the system's authorities, or those that SSL_CERT_FILE names.
TlsSocket secured(tcp::socket& socket, const boost::urls::url& url) {
  boost::asio::ssl::context context(boost::asio::ssl::context::tls_client);
  context.set_default_verify_paths();
  context.set_verify_mode(boost::asio::ssl::verify_peer);
  TlsSocket stream(socket, context);
  const std::string host = url.host_address();
  stream.set_verify_callback(boost::asio::ssl::host_name_verification(host));
  if (url.host_type() == boost::urls::host_type::name) {
    SSL_set_tlsext_host_name(stream.native_handle(), host.c_str());
  }
  boost::system::error_code error;
  if (!stream.handshake(TlsSocket::client, error)) return stream;
  throw std::runtime_error(fmt::format(
      "TLS with {} failed: {}. If its certificate is from an authority of your own, name that "
      "one's in SSL_CERT_FILE.",
      std::string(url.encoded_host_and_port()), error.message()));
}

// A connection with or without TLS, as Asio's reads and writes take it.
struct ClientStream {
  std::size_t read_some(const auto& buffers, auto&... error) {
    return tls ? tls->read_some(buffers, error...) : socket.read_some(buffers, error...);
  }
  std::size_t write_some(const auto& buffers, auto&... error) {
    return tls ? tls->write_some(buffers, error...) : socket.write_some(buffers, error...);
  }

  tcp::socket socket;
  std::optional<TlsSocket> tls{};
};

// A server that refuses the request may stop reading it, and has its reason waiting.
void send_until_refused(ClientStream& stream, OpenFile file, const FilePart& whole,
                        const ClientRequest& request) {
  Backlog message;
  message.add(std::move(file), {whole});
  std::string piece(256 << 10, '\0');
  std::uint64_t sent = 0;
  for (boost::system::error_code refused; !message.empty() && !refused;) {
    const std::optional<std::size_t> size = message.take(piece);
    if (!size) throw std::runtime_error("The file could not be read to its end.");
    sent += boost::asio::write(stream, boost::asio::buffer(piece, *size), refused);
    if (request.on_progress && sent > whole.text.size()) {
      request.on_progress(sent - whole.text.size(), whole.length);
    }
  }
}

}  // namespace

ClientResponse fetch(const ClientRequest& request) {
  namespace beast = boost::beast;
  const boost::urls::url url = url_of(request);
  const bool is_secure = url.scheme() == "https";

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
    ClientStream stream{tcp::socket(io)};
    boost::asio::connect(
        stream.socket,
        tcp::resolver(io).resolve(url.host_address(), url.has_port() ? std::string(url.port())
                                                      : is_secure    ? "443"
                                                                     : "80"));
    if (is_secure) stream.tls.emplace(secured(stream.socket, url));
    send_until_refused(stream, std::move(body), message, request);

    beast::flat_buffer buffer;
    buffer.reserve(64 << 10);  // Or it reads 512 bytes at a time.
    beast::http::response_parser<beast::http::string_body> parser;
    parser.body_limit(request.on_line ? UINT64_MAX : std::uint64_t{1} << 30);
    beast::http::read_header(stream, buffer, parser);
    has_begun = true;
    const bool by_line = request.on_line && parser.get().result_int() == 200;
    while (!parser.is_done()) {
      beast::http::read_some(stream, buffer, parser);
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
