#include "server/http/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cerrno>

#include "server/http/http2/session.h"

namespace cattery::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using LoopExecutor = asio::io_context::executor_type;

// Closing on unread input resets the connection, and the client may then lose the response.
constexpr auto kLinger = std::chrono::seconds(5);

std::string address_text(const asio::ip::address& address) {
  if (address.is_v6() && address.to_v6().is_v4_mapped()) {
    return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string();
  }
  return address.to_string();
}

std::uint64_t next_connection_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

struct Connection::Waits {
  asio::basic_stream_socket<tcp, LoopExecutor> socket;
  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, LoopExecutor> timer;
  bool timer_set = false;
};

void Connection::open(Site& site, asio::io_context& loop, int socket, bool ipv6, bool tls) {
  const auto connection = std::make_shared<Connection>(site, loop, socket, ipv6);
  {
    const std::lock_guard lock(site.mutex);
    site.connections.emplace(connection->peer_.connection_id, connection);
  }
  const Lock lock = connection->lock();
  if (tls) {
    connection->tls_ = std::make_unique<TlsStream>(site.certificates->current().get());
    connection->outbox_.encrypt_with(connection->tls_.get());
  }
  connection->http1_.await_request();
}

Connection::Connection(Site& site, asio::io_context& loop, int socket, bool ipv6)
    : site_(site),
      socket_(socket),
      waits_(new Waits{{loop.get_executor(), ipv6 ? tcp::v6() : tcp::v4(), socket},
                       decltype(Waits::timer)(loop.get_executor())}),
      outbox_(socket),
      http1_(*this) {
  waits_->socket.non_blocking(true);
  error_code gone;  // A client that has left already is noticed by the first read.
  const tcp::endpoint remote = waits_->socket.remote_endpoint(gone);
  const tcp::endpoint local = waits_->socket.local_endpoint(gone);
  peer_ = {next_connection_id(),
           address_text(remote.address()),
           address_text(local.address()),
           remote.port(),
           local.port(),
           site.redirect_port,
           nullptr};
  from_trusted_proxy_ = site.proxies.trusts(peer_.remote_address);
  site.load += weight_;
}

Connection::~Connection() {
  waits_.reset();
  site_.load -= weight_;
  const std::lock_guard lock(site_.mutex);
  site_.connections.erase(peer_.connection_id);
  site_.connection_gone.notify_all();
}

void Connection::post(std::function<void()> job) {
  // What `job` holds may use the connection as it goes, so it has to go first.
  asio::post(waits_->socket.get_executor(),
             [self = shared_from_this(), job = std::move(job)]() mutable {
               std::exchange(job, nullptr)();
             });
}

void Connection::fire(Exchange::Callback& callback) {
  if (callback) post(std::exchange(callback, nullptr));
}

Protocol& Connection::speak_http2(std::string_view received) {
  auto session = std::make_unique<Http2Session>(*this);
  session->receive(received);
  http2_ = std::move(session);
  return *(protocol_ = http2_.get());
}

bool Connection::receive_now() {
  if (cut_ || end_of_input_) return false;
  if (!tls_) {
    const std::size_t size = receive_into(protocol_->prepare());
    protocol_->commit(size);
    return size > 0;
  }
  // Not on the stack, of which a thread that comes from Java may have little left.
  constexpr std::size_t kRoom = 32 << 10;
  const auto sealed = std::make_unique_for_overwrite<char[]>(kRoom);
  const std::size_t size = receive_into({sealed.get(), kRoom});
  if (size > 0) unseal({sealed.get(), size});
  return size > 0;
}

std::size_t Connection::receive_into(std::span<char> room) {
  const ssize_t size = ::recv(socket_, room.data(), room.size(), 0);
  if (size < 0 && errno != EAGAIN) cut();
  if (size == 0) end_of_input_ = true;
  return std::max<ssize_t>(size, 0);
}

// Leaves nothing in OpenSSL's hands that could be read, so the socket alone says when there is
// more.
void Connection::unseal(std::string_view sealed) {
  if (!std::exchange(has_received_, true) && sealed.front() >= 'A' && sealed.front() <= 'Z') {
    outbox_.encrypt_with(nullptr);
    return http1_.refuse({400, "This port speaks HTTPS. Begin the URL with https://."});
  }
  tls_->feed(sealed);
  if (tls_->shake_hands()) {
    peer_.tls = std::make_shared<TlsFacts>(tls_->facts());
    if (tls_->chose_http2()) speak_http2({});
  }
  while (const std::size_t size = tls_->read(protocol_->prepare())) protocol_->commit(size);
  sent(outbox_.flush());
  if (tls_->state() == TlsStream::State::ended) end_of_input_ = true;
  if (tls_->state() != TlsStream::State::failed) return;
  if (peer_.tls) return cut();
  linger();  // So that the client gets the alert, which says why.
}

void Connection::receive_later() {
  if (cut_ || end_of_input_) return;
  if (tls_) {
    return watch_input([this](Lock& lock) {
      if (!lingering_) receive_now();
      if (!cut_ && !lingering_) protocol_->on_input(lock);
    });
  }
  const std::span<char> room = protocol_->prepare();
  receiving_ = true;
  waits_->socket.async_read_some(
      asio::buffer(room.data(), room.size()),
      [this, self = shared_from_this()](error_code error, std::size_t size) {
        Lock lock(mutex_);
        receiving_ = false;
        if (error == asio::error::eof) end_of_input_ = true;
        if (error && !end_of_input_) cut();
        if (cut_) return;
        if (lingering_) return drop_input();
        protocol_->commit(size);
        protocol_->on_input(lock);
      });
}

void Connection::watch_input(std::function<void(Lock&)> then) {
  waits_->socket.async_wait(tcp::socket::wait_read,
                            [self = shared_from_this(), then = std::move(then)](error_code error) {
                              Lock lock = self->lock();
                              if (error) self->cut();
                              then(lock);
                            });
}

void Connection::flush_later() {
  if (flushing_ || cut_ || outbox_.empty()) return;
  flushing_ = true;
  set_timer(cut_at_ = Clock::now() + site_.options.timeout);
  waits_->socket.async_wait(tcp::socket::wait_write,
                            [this, self = shared_from_this()](error_code error) {
                              const Lock lock(mutex_);
                              if (error) cut();
                              flush_on();
                            });
}

bool Connection::hold_for_batch(std::string_view head, std::string_view body) {
  constexpr std::size_t kLargestHeld = 16 << 10;
  if (!Scheduler::is_amid_batch() || tls_ || flushing_ || body.size() > kLargestHeld) return false;
  if (!Scheduler::hold_for_batch(shared_from_this())) return false;
  flushing_ = true;
  outbox_.keep({head, body});
  return true;
}

void Connection::send_held() {
  const Lock lock(mutex_);
  flush_on();
}

void Connection::flush_on() {
  flushing_ = false;
  cut_at_ = kNever;
  if (cut_ || !outbox_.flush()) return cut();
  if (!outbox_.empty()) return flush_later();
  if (lingering_) return set_timer(cut_at_ = Clock::now() + kLinger);
  protocol_->on_sent();
}

Io Connection::sent(bool well) {
  if (!well) cut();
  flush_later();
  return cut_ ? failure() : Io::ok;
}

Io Connection::wait_for(Lock& lock, short event, bool with_timeout) {
  if (cut_) return failure();
  lock.unlock();
  const int ready = [&] {
    const Scheduler::ClientWait wait(site_.scheduler, [this] { ::shutdown(socket_, SHUT_RDWR); });
    pollfd wanted{socket_, event, 0};
    return ::poll(&wanted, 1, with_timeout ? static_cast<int>(site_.options.timeout.count()) : -1);
  }();
  lock.lock();
  if (cut_) return failure();
  return ready == 0 ? Io::timed_out : Io::ok;
}

void Connection::stop_reading() { ::shutdown(socket_, SHUT_RD); }

void Connection::linger() {
  if (cut_ || std::exchange(lingering_, true)) return;
  alarm_ = kNever;
  sent(outbox_.close());
  if (!flushing_) set_timer(cut_at_ = Clock::now() + kLinger);
  // Asio never completes a wait that stands behind a read which meets the end of the input.
  if (!receiving_) drop_input();
}

void Connection::drop_input() {
  if (cut_ || end_of_input_) return;
  watch_input([this](Lock&) {
    std::array<char, 16 << 10> unwanted;
    const ssize_t size = ::recv(socket_, unwanted.data(), unwanted.size(), 0);
    if (size > 0 || (size < 0 && errno == EAGAIN)) drop_input();
  });
}

void Connection::cut() {
  if (std::exchange(cut_, true)) return;
  site_.load -= std::exchange(weight_, 0);
  ::shutdown(socket_, SHUT_RDWR);
  protocol_->on_cut();
}

void Connection::count_streams(std::size_t open) {
  const std::size_t weight = std::max<std::size_t>(open, 1);
  if (!cut_ && weight != weight_) site_.load += weight - std::exchange(weight_, weight);
}

Connection::Clock::time_point Connection::end_of_patience() const {
  if (cut_) return kNever;
  return lingering_ ? deadline() : protocol_->end_of_patience();
}

void Connection::set_alarm(Clock::time_point when) {
  if (!lingering_) set_timer(alarm_ = when);
}

// Most times are replaced by later ones long before they are due, so the timer is left alone until
// it fires.
void Connection::set_timer(Clock::time_point when) {
  if (when == kNever || (waits_->timer_set && waits_->timer.expiry() <= when)) return;
  waits_->timer_set = true;
  waits_->timer.expires_at(when);
  waits_->timer.async_wait([weak = weak_from_this()](error_code error) {
    if (const auto self = error ? nullptr : weak.lock()) self->on_timer();
  });
}

void Connection::on_timer() {
  const Lock lock(mutex_);
  waits_->timer_set = false;
  if (cut_) return;
  const Clock::time_point now = Clock::now();
  if (cut_at_ <= now) {
    stalled_ = true;
    return cut();
  }
  if (alarm_ <= now) {
    alarm_ = kNever;
    protocol_->on_alarm();
  }
  set_timer(deadline());
}

}  // namespace cattery::http
