#include "server/http/server.h"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cerrno>
#include <cstring>
#include <vector>

#include "server/http/connection.h"
#include "server/log/log.h"

namespace cattery::http {
namespace {

constexpr auto kPauseWhenOutOfFiles = std::chrono::milliseconds(100);

std::string authority_of(const boost::asio::ip::tcp::endpoint& endpoint) {
  const std::string address = endpoint.address().to_string();
  if (endpoint.address().is_v6()) return fmt::format("[{}]:{}", address, endpoint.port());
  return fmt::format("{}:{}", address, endpoint.port());
}

// Accepts connections and deals them out to the loops. What waits for it keeps it alive.
class Listener : public std::enable_shared_from_this<Listener> {
 public:
  Listener(Site& site, const std::string& host, std::uint16_t port, bool tls)
      : site_(site),
        tls_(tls),
        endpoint_(boost::asio::ip::make_address(host), port),
        acceptor_(site.scheduler.next_loop()),
        pause_(acceptor_.get_executor()) {
    try {
      acceptor_ = Acceptor(acceptor_.get_executor(), endpoint_);
    } catch (const boost::system::system_error& error) {
      throw std::runtime_error(fmt::format(
          "{} cannot be listened on: {}. Free it, or change {}.listen in the config.",
          authority_of(endpoint_), error.code().message(), tls ? "https" : site.options.name));
    }
    acceptor_.non_blocking(true);
    acceptor_.set_option(boost::asio::ip::tcp::no_delay(true));  // Its connections inherit this.
    endpoint_ = acceptor_.local_endpoint();
  }

  const boost::asio::ip::tcp::endpoint& endpoint() const { return endpoint_; }

  void accept() {
    const std::lock_guard lock(mutex_);
    if (!acceptor_.is_open()) return;
    const auto again = [self = shared_from_this()](boost::system::error_code) { self->accept(); };
    if (accept_waiting()) return acceptor_.async_wait(Acceptor::wait_read, again);
    pause_.expires_after(kPauseWhenOutOfFiles);
    pause_.async_wait(again);
  }

  // Clients whom the kernel has let in are still served, if there is a handler.
  void close() {
    const std::lock_guard lock(mutex_);
    if (!acceptor_.is_open()) return;
    if (site_.handler) accept_waiting();
    acceptor_.close();
  }

 private:
  using Acceptor = boost::asio::ip::tcp::acceptor;

  bool accept_waiting() {
    for (;;) {
      const int socket = ::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      if (socket < 0) break;
      starved_ = false;
      Connection::open(site_, site_.scheduler.next_loop(), socket, endpoint_.address().is_v6(),
                       tls_);
    }
    if (errno != EMFILE && errno != ENFILE && errno != ENOBUFS && errno != ENOMEM) return true;
    if (!std::exchange(starved_, true)) {
      log::warning("New connections to {} have to wait: {}.", authority_of(endpoint_),
                   std::strerror(errno));
    }
    return false;
  }

  Site& site_;
  const bool tls_;
  boost::asio::ip::tcp::endpoint endpoint_;
  std::mutex mutex_;
  Acceptor acceptor_;
  boost::asio::steady_timer pause_;
  bool starved_ = false;
};

}  // namespace

struct Server::State {
  explicit State(const ServerOptions& options)
      : site(options),
        listener(std::make_shared<Listener>(site, options.host, options.port, false)) {
    if (options.https) {
      tls_listener =
          std::make_shared<Listener>(site, options.https->host, options.https->port, true);
    }
    site.redirect_port =
        options.redirect_port.value_or(tls_listener ? tls_listener->endpoint().port() : 0);
  }

  void close(void (Connection::*how)()) {
    site.closing = true;
    listener->close();
    if (tls_listener) tls_listener->close();
    std::vector<std::shared_ptr<Connection>> open;
    {
      const std::lock_guard lock(site.mutex);
      for (const auto& [id, connection] : site.connections) open.push_back(connection.lock());
    }
    std::erase(open, nullptr);
    for (const auto& connection : open) {
      const auto lock = connection->lock();
      (*connection.*how)();
    }
  }

  Site site;
  std::shared_ptr<Listener> listener;
  std::shared_ptr<Listener> tls_listener;
};

Server::Server(const ServerOptions& options) : state_(std::make_unique<State>(options)) {}

Server::~Server() {
  Site& site = state_->site;
  state_->close(&Connection::cut);
  std::unique_lock lock(site.mutex);
  site.connection_gone.wait(lock, [&] { return site.connections.empty(); });
}

std::uint16_t Server::port() const { return state_->listener->endpoint().port(); }

std::string Server::url() const { return "http://" + authority_of(state_->listener->endpoint()); }

std::uint16_t Server::https_port() const { return state_->tls_listener->endpoint().port(); }

std::string Server::https_url() const {
  return "https://" + authority_of(state_->tls_listener->endpoint());
}

void Server::serve(Handler handler) {
  state_->site.handler = std::move(handler);
  state_->listener->accept();
  if (state_->tls_listener) state_->tls_listener->accept();
}

bool Server::drain(std::chrono::steady_clock::time_point deadline) {
  Site& site = state_->site;
  state_->close(&Connection::wind_down);
  std::unique_lock lock(site.mutex);
  return site.connection_gone.wait_until(lock, deadline, [&] { return site.connections.empty(); });
}

}  // namespace cattery::http
