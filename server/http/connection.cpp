#include "server/http/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cerrno>

#include "server/http/error_page.h"
#include "server/http/http1_exchange.h"
#include "server/http/response_head.h"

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

void Connection::open(Site& site, asio::io_context& loop, int socket, bool ipv6) {
  const auto connection = std::make_shared<Connection>(site, loop, socket, ipv6);
  {
    const std::lock_guard lock(site.mutex);
    site.connections.emplace(connection->peer_.connection_id, connection);
  }
  const Lock lock = connection->lock();
  connection->await_request();
}

Connection::Connection(Site& site, asio::io_context& loop, int socket, bool ipv6)
    : site_(site),
      socket_(socket),
      waits_(new Waits{{loop.get_executor(), ipv6 ? tcp::v6() : tcp::v4(), socket},
                       decltype(Waits::timer)(loop.get_executor())}),
      reader_(site.options.max_header_size),
      outbox_(socket) {
  waits_->socket.non_blocking(true);
  error_code gone;  // A client that has left already is noticed by the first read.
  const tcp::endpoint remote = waits_->socket.remote_endpoint(gone);
  const tcp::endpoint local = waits_->socket.local_endpoint(gone);
  peer_ = {next_connection_id(), address_text(remote.address()), address_text(local.address()),
           remote.port(), local.port()};
}

Connection::~Connection() {
  waits_.reset();
  const std::lock_guard lock(site_.mutex);
  site_.connections.erase(peer_.connection_id);
  site_.connection_gone.notify_all();
}

bool Connection::receive_now() {
  if (cut_ || end_of_input_) return false;
  const std::span<char> room = reader_.prepare();
  const ssize_t size = ::recv(socket_, room.data(), room.size(), 0);
  if (size > 0) reader_.commit(size);
  if (size == 0) end_of_input_ = true;
  if (size < 0 && errno != EAGAIN) cut();
  return size > 0;
}

Io Connection::wait_for(Lock& lock, short event) {
  if (cut_) return Io::closed;
  lock.unlock();
  Scheduler::before_wait();
  pollfd wanted{socket_, event, 0};
  const int ready = ::poll(&wanted, 1, static_cast<int>(site_.options.timeout.count()));
  lock.lock();
  if (cut_) return Io::closed;
  return ready == 0 ? Io::timed_out : Io::ok;
}

void Connection::flush_later() {
  if (flushing_ || cut_ || outbox_.empty()) return;
  flushing_ = true;
  set_deadline(site_.options.timeout);
  waits_->socket.async_wait(tcp::socket::wait_write,
                            [this, self = shared_from_this()](error_code error) {
                              const Lock lock(mutex_);
                              flushing_ = false;
                              if (error || !outbox_.flush()) return cut();
                              if (!outbox_.empty()) return flush_later();
                              deadline_ = Clock::time_point::max();
                              if (phase_ != Phase::exchange) after_response();
                            });
}

void Connection::cut() {
  cut_ = true;
  ::shutdown(socket_, SHUT_RDWR);
}

// A client that has only just connected is about to send a request, and would not try it again.
void Connection::cut_if_idle() {
  if (phase_ != Phase::head || head_begun_ || reader_.has_input()) return;
  set_deadline(std::chrono::milliseconds(has_served_ ? 100 : 1000));
}

void Connection::exchange_ended(bool keep_alive) {
  keep_alive_ = keep_alive;
  has_served_ = true;
  phase_ = Phase::discard;
  discarded_ = 0;
  flush_later();
  if (!flushing_) after_response();
}

void Connection::after_response() {
  if (cut_) return;
  if (!keep_alive_) return linger();
  discard_body();
}

void Connection::discard_body() {
  const std::optional<std::string_view> unread = reader_.body();
  if (!unread) return linger();
  discarded_ += unread->size();
  reader_.consume_body(unread->size());
  if (reader_.body_complete()) {
    reader_.next_request();
    return await_request();
  }
  if (discarded_ > kMostToDiscard) return linger();
  if (deadline_ == Clock::time_point::max()) set_deadline(site_.options.timeout);
  receive_later();
}

void Connection::await_request() {
  phase_ = Phase::head;
  head_begun_ = false;
  set_deadline(site_.options.timeout);
  if (site_.closing) cut_if_idle();
  if (!reader_.has_input()) return receive_later();
  asio::post(waits_->socket.get_executor(), [self = shared_from_this()] { self->on_input(0); });
}

void Connection::linger() {
  phase_ = Phase::linger;
  ::shutdown(socket_, SHUT_WR);
  set_deadline(kLinger);
  receive_later();
}

// Once nothing waits for the socket, nothing holds the connection, and it closes.
void Connection::receive_later() {
  if (cut_ || end_of_input_) return;
  const std::span<char> room = reader_.prepare();
  waits_->socket.async_read_some(asio::buffer(room.data(), room.size()),
                                 [self = shared_from_this()](error_code error, std::size_t size) {
                                   if (!error) self->on_input(size);
                                 });
}

void Connection::on_input(std::size_t received) {
  Lock lock(mutex_);
  reader_.commit(received);
  if (cut_) return;
  if (phase_ == Phase::head) return read_head(lock);
  if (phase_ == Phase::discard) return discard_body();
  reader_.drop_input();
  receive_later();
}

void Connection::read_head(Lock& lock) {
  auto result = reader_.read_head();
  if (const auto* refusal = std::get_if<Refusal>(&result)) return refuse(*refusal);
  auto* head = std::get_if<RequestHead>(&result);
  if (!head) {
    // One allowance for the whole head, so that a trickle of bytes cannot hold the connection.
    if (!std::exchange(head_begun_, true)) set_deadline(site_.options.timeout);
    return receive_later();
  }
  phase_ = Phase::exchange;
  deadline_ = Clock::time_point::max();
  lock.unlock();
  auto exchange = std::make_shared<Http1Exchange>(shared_from_this(), std::move(*head));
  if (exchange->request().target.raw_path != "*") return site_.handler(std::move(exchange));

  ResponseHead options;
  options.fields.add("Allow", "GET, HEAD, POST, PUT, DELETE, OPTIONS");
  exchange->begin(std::move(options));
  exchange->finish({});
}

void Connection::refuse(const Refusal& refusal) {
  const std::string page = error_page(refusal.status, refusal.reason);
  ResponseHead head;
  head.status = refusal.status;
  head.fields.add("Content-Type", kErrorPageType);
  head.content_length = page.size();
  if (!outbox_.send({format_head(head, Persistence::close, false), page})) return cut();
  exchange_ended(false);
}

// Most deadlines are replaced by later ones long before they are due, so the timer is left alone
// until it fires.
void Connection::set_deadline(Clock::duration from_now) {
  deadline_ = Clock::now() + from_now;
  if (waits_->timer_set && waits_->timer.expiry() <= deadline_) return;
  waits_->timer_set = true;
  waits_->timer.expires_at(deadline_);
  waits_->timer.async_wait([weak = weak_from_this()](error_code error) {
    if (const auto self = error ? nullptr : weak.lock()) self->on_timer();
  });
}

void Connection::on_timer() {
  const Lock lock(mutex_);
  waits_->timer_set = false;
  if (deadline_ == Clock::time_point::max()) return;
  const Clock::duration left = deadline_ - Clock::now();
  if (left > Clock::duration::zero()) return set_deadline(left);
  cut();
}

}  // namespace cattery::http
