#include "server/http/listener.h"

#include <fmt/core.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <cerrno>
#include <system_error>

#include "server/http/connection.h"
#include "server/http/error_page.h"
#include "server/log/log.h"

namespace cattery::http {
namespace {

// For this long a newcomer waits for room, and a silent client is safe from being closed for one.
constexpr auto kPauseWhenFull = std::chrono::milliseconds(100);

}  // namespace

Listener::Listener(Site& site, const std::string& host, std::uint16_t port, bool tls)
    : site_(site),
      tls_(tls),
      endpoint_(boost::asio::ip::make_address(host), port),
      acceptor_(site.scheduler.next_loop()),
      pause_(acceptor_.get_executor()) {
  try {
    acceptor_ = Acceptor(acceptor_.get_executor(), endpoint_);
  } catch (const boost::system::system_error& error) {
    const std::string address = url();
    throw std::runtime_error(
        fmt::format("{} cannot be listened on: {}. Free it, or change {} in the config.",
                    address.substr(address.rfind('/') + 1), error.code().message(),
                    tls ? site.options.https->key : site.options.name + ".listen"));
  }
  acceptor_.non_blocking(true);
  // Its connections inherit these. Only probes notice a client that has vanished from a WebSocket.
  acceptor_.set_option(boost::asio::ip::tcp::no_delay(true));
  acceptor_.set_option(Acceptor::keep_alive(true));
  for (const auto& [option, value] :
       {std::pair{TCP_KEEPIDLE, 120}, {TCP_KEEPINTVL, 30}, {TCP_KEEPCNT, 6}}) {
    ::setsockopt(acceptor_.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
  }
  endpoint_ = acceptor_.local_endpoint();
}

std::string Listener::url() const {
  const std::string address = endpoint_.address().to_string();
  return fmt::format("{}://{}:{}", tls_ ? "https" : "http",
                     endpoint_.address().is_v6() ? "[" + address + "]" : address, port());
}

void Listener::accept() {
  const std::lock_guard lock(mutex_);
  if (!acceptor_.is_open()) return;
  const auto again = [self = shared_from_this()](boost::system::error_code) { self->accept(); };
  if (accept_waiting()) return acceptor_.async_wait(Acceptor::wait_read, again);
  pause_.expires_after(kPauseWhenFull);
  pause_.async_wait(again);
}

void Listener::close() {
  const std::lock_guard lock(mutex_);
  if (!acceptor_.is_open()) return;
  if (site_.handler) accept_waiting();
  if (newcomer_) turn_away(std::move(newcomer_));
  acceptor_.close();
}

bool Listener::accept_waiting() try {
  for (;;) {
    if (!newcomer_) {
      newcomer_ = OpenFile(::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC));
    }
    if (!newcomer_) break;
    if (has_room()) {
      full_since_.reset();
      Connection::open(site_, site_.scheduler.next_loop(), newcomer_.release(),
                       endpoint_.address().is_v6(), tls_);
      continue;
    }
    if (!full_since_) full_since_ = Clock::now();
    if (Clock::now() < *full_since_ + kPauseWhenFull) return false;
    turn_away(std::move(newcomer_));
  }
  if (errno != EMFILE && errno != ENFILE && errno != ENOBUFS && errno != ENOMEM) return true;
  warn(std::generic_category().message(errno));
  make_room();
  return false;
} catch (const std::exception& error) {
  warn(error.what());
  return false;
}

bool Listener::has_room() {
  if (!site_.is_full()) return true;
  warn(
      fmt::format("It has {} connections, the most that the config and the limit on open files "
                  "allow",
                  site_.options.max_connections));
  return make_room();
}

// A search looks at every connection, so it closes many at once.
bool Listener::make_room() {
  const Clock::time_point now = Clock::now();
  if (now < next_search_) return false;
  const Clock::time_point latest = now + site_.options.timeout - kPauseWhenFull;
  const std::vector<std::shared_ptr<Connection>> all = site_.all_connections();
  std::vector<std::pair<Clock::time_point, Connection*>> silent;
  for (const auto& connection : all) {
    const auto lock = connection->lock();
    if (const auto end = connection->end_of_patience(); end <= latest) {
      silent.emplace_back(end, connection.get());
    }
  }
  std::ranges::sort(silent);
  const std::size_t wanted = all.size() / 16 + 1;
  if (silent.size() < wanted) next_search_ = now + kPauseWhenFull / 2;
  silent.resize(std::min(silent.size(), wanted));
  for (const auto& [end, connection] : silent) {
    const auto lock = connection->lock();
    if (connection->end_of_patience() <= latest) connection->cut();
  }
  return !silent.empty();
}

void Listener::turn_away(OpenFile socket) const {
  if (tls_) return;
  // Closing on unread input would reset the connection.
  std::array<char, 16 << 10> request;
  ::recv(socket.get(), request.data(), request.size(), MSG_DONTWAIT);
  const std::string response =
      closing_error(503, "The server has more connections than it can take.");
  ::send(socket.get(), response.data(), response.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void Listener::warn(std::string_view shortage) {
  if (Clock::now() < next_warning_) return;
  next_warning_ = Clock::now() + std::chrono::minutes(1);
  log::warning("{} is short of room, and closes its longest silent connections. {}.", url(),
               shortage);
}

}  // namespace cattery::http
