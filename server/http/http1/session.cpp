#include "server/http/http1/session.h"

#include "server/http/access_line.h"
#include "server/http/connection.h"
#include "server/http/error_page.h"
#include "server/http/http1/exchange.h"

namespace cattery::http {

Http1Session::Http1Session(Connection& connection)
    : connection_(connection), reader_(connection.site().options.max_header_size) {}

void Http1Session::await_request() {
  phase_ = Phase::head;
  head_begun_ = false;
  allow(connection_.site().options.timeout);
  if (connection_.site().closing) wind_down();
  if (!reader_.has_input()) return connection_.receive_later();
  connection_.post([this] {
    auto lock = connection_.lock();
    if (!connection_.is_cut()) read_head(lock);
  });
}

void Http1Session::on_input(Connection::Lock& lock) {
  if (phase_ == Phase::head) return read_head(lock);
  discard_body();
}

void Http1Session::read_head(Connection::Lock& lock) {
  if (!has_served_ && !connection_.peer().tls) {
    if (reader_.input().starts_with("PRI * HTTP/2.0\r\n\r\n")) {
      return connection_.speak_http2(reader_.input()).on_input(lock);
    }
    if (reader_.input().starts_with("\x16\x03")) {
      return refuse({400, "This port speaks plain HTTP. Begin the URL with http://."});
    }
  }
  auto result = reader_.read_head();
  if (const auto* refusal = std::get_if<Refusal>(&result)) return refuse(*refusal);
  auto* head = std::get_if<RequestHead>(&result);
  if (!head) {
    // One allowance for the whole head, so that a trickle of bytes cannot hold the connection.
    if (reader_.has_input() && !std::exchange(head_begun_, true)) {
      allow(connection_.site().options.timeout);
    }
    return connection_.receive_later();
  }
  if (head->request.chunked && !reader_.body()) {
    return refuse({400, "The request's body has malformed chunks."});
  }
  phase_ = Phase::exchange;
  connection_.set_alarm(Connection::kNever);
  lock.unlock();
  WireExchange::deliver(std::make_shared<Http1Exchange>(connection_.shared_from_this(), *this,
                                                        std::move(*head), reader_.keep_alive()));
}

void Http1Session::refuse(const Refusal& refusal) {
  connection_.sent(connection_.outbox().send({closing_error(refusal.status, refusal.reason)}));
  if (const auto& log = connection_.site().options.access_log) {
    log(access_line({Request(), connection_.peer(), std::time(nullptr), refusal.status}));
  }
  connection_.linger();
}

// Whoever receives takes the socket's event away from the loop, and so has to pass the news on.
std::optional<Io> Http1Session::input_status() {
  const std::optional<Io> status = receive_body();
  if (status) connection_.fire(on_readable_);
  return status;
}

std::optional<Io> Http1Session::receive_body() {
  do {
    if (connection_.is_cut()) return connection_.failure();
    if (read_timed_out_) return Io::timed_out;
    const std::optional<std::string_view> body = reader_.body();
    if (!body) return Io::malformed;
    if (!body->empty() || reader_.body_complete()) return Io::ok;
  } while (connection_.receive_now() || connection_.is_cut());
  if (!connection_.client_done_sending()) return std::nullopt;
  return upgraded_ ? Io::ok : Io::closed;
}

void Http1Session::when_readable(Exchange::Callback callback) {
  connection_.fire(on_readable_);
  on_readable_ = std::move(callback);
  if (!upgraded_) allow(connection_.site().options.timeout);
  look_for_input();
}

void Http1Session::look_for_input() {
  if (!on_readable_ || input_status() || std::exchange(watching_, true)) return;
  connection_.watch_input([this](Connection::Lock&) {
    watching_ = false;
    look_for_input();
  });
}

void Http1Session::when_sent(Exchange::Callback callback) {
  connection_.fire(on_sent_);
  on_sent_ = std::move(callback);
  connection_.flush_later();
}

void Http1Session::fire_callbacks() {
  connection_.fire(on_readable_);
  connection_.fire(on_sent_);
}

void Http1Session::upgrade() {
  upgraded_ = true;
  reader_.stop_parsing();
  connection_.set_alarm(Connection::kNever);
  look_for_input();
}

void Http1Session::exchange_ended(bool keep_alive) {
  fire_callbacks();
  has_served_ = true;
  phase_ = Phase::sending;
  connection_.set_alarm(Connection::kNever);
  if (!keep_alive || read_timed_out_) return connection_.linger();
  if (connection_.outbox().empty()) return after_response();
  connection_.flush_later();
}

void Http1Session::on_sent() {
  connection_.fire(on_sent_);
  if (phase_ == Phase::sending) after_response();
}

void Http1Session::after_response() {
  if (connection_.is_cut()) return;
  phase_ = Phase::discard;
  discarded_ = 0;
  if (!reader_.body_complete()) allow(connection_.site().options.timeout);
  discard_body();
}

void Http1Session::discard_body() {
  const std::optional<std::string_view> unread = reader_.body();
  if (!unread) return connection_.linger();
  discarded_ += unread->size();
  reader_.consume_body(unread->size());
  if (reader_.body_complete()) {
    reader_.next_request();
    return await_request();
  }
  if (discarded_ > kMostToDiscard) return connection_.linger();
  connection_.receive_later();
}

void Http1Session::on_alarm() {
  if (phase_ != Phase::exchange) return connection_.cut();
  if (!on_readable_) return;
  read_timed_out_ = true;
  connection_.fire(on_readable_);
}

Connection::Clock::time_point Http1Session::end_of_patience() const {
  const bool awaits_client =
      phase_ != Phase::exchange || on_readable_ || !connection_.outbox().empty();
  return awaits_client ? connection_.deadline() : Connection::kNever;
}

// A client that has only just connected is about to send a request, and would not try it again.
void Http1Session::wind_down() {
  if (phase_ != Phase::head || head_begun_ || reader_.has_input()) return;
  allow(std::chrono::milliseconds(has_served_ ? 100 : 1000));
}

void Http1Session::allow(std::chrono::milliseconds time) {
  connection_.set_alarm(Connection::Clock::now() + time);
}

}  // namespace cattery::http
