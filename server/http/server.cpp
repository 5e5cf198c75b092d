#include "server/http/server.h"

#include "server/http/connection.h"
#include "server/http/listener.h"

namespace cattery::http {

struct Server::State {
  explicit State(const ServerOptions& options)
      : site(options),
        listener(std::make_shared<Listener>(site, options.host, options.port, false)) {
    if (options.https) {
      tls_listener =
          std::make_shared<Listener>(site, options.https->host, options.https->port, true);
    }
    site.redirect_port = options.redirect_port.value_or(tls_listener ? tls_listener->port() : 0);
  }

  void close(void (Connection::*how)()) {
    site.closing = true;
    listener->close();
    if (tls_listener) tls_listener->close();
    for (const auto& connection : site.all_connections()) {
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

std::uint16_t Server::port() const { return state_->listener->port(); }

std::string Server::url() const { return state_->listener->url(); }

std::uint16_t Server::https_port() const { return state_->tls_listener->port(); }

std::string Server::https_url() const { return state_->tls_listener->url(); }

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
