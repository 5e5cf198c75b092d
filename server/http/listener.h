#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/http/open_file.h"
#include "server/http/site.h"

namespace cattery::http {

// Accepts connections and deals them out to the loops. When there are too many, it closes those
// that have kept the server waiting longest, and if none has, turns the new ones away. What waits
// for it keeps it alive.
class Listener : public std::enable_shared_from_this<Listener> {
 public:
  // Throws std::runtime_error.
  Listener(Site& site, const std::string& host, std::uint16_t port, bool tls);

  std::uint16_t port() const { return endpoint_.port(); }
  std::string url() const;

  void accept();
  // Clients whom the kernel has let in are still served, if there is a handler.
  void close();

 private:
  using Acceptor = boost::asio::ip::tcp::acceptor;
  using Clock = std::chrono::steady_clock;

  // False if it has to pause.
  bool accept_waiting();
  bool has_room();
  bool make_room();
  void turn_away(OpenFile socket) const;
  void warn(std::string_view shortage);

  Site& site_;
  const bool tls_;
  boost::asio::ip::tcp::endpoint endpoint_;
  std::mutex mutex_;
  Acceptor acceptor_;
  boost::asio::steady_timer pause_;
  OpenFile newcomer_;
  std::optional<Clock::time_point> full_since_;
  Clock::time_point next_search_;
  Clock::time_point next_warning_;
};

}  // namespace cattery::http
