#include "server/http/wire_exchange.h"

#include "server/http/access_line.h"
#include "server/http/error_page.h"
#include "server/http/gzip_exchange.h"
#include "server/http/traffic.h"

namespace cattery::http {

WireExchange::WireExchange(std::shared_ptr<Connection> connection, RequestHead head)
    : connection_(std::move(connection)),
      request_(std::move(head.request)),
      expects_continue_(head.expects_continue) {
  request_.secure = peer().tls != nullptr;
  if (!connection_->from_trusted_proxy()) return;
  request_.forwarded =
      std::make_shared<Forwarded>(connection_->site().proxies.read(request_.fields));
  request_.secure = request_.forwarded->secure.value_or(request_.secure);
}

void WireExchange::deliver(std::shared_ptr<WireExchange> exchange) {
  Site& site = exchange->connection_->site();
  if (exchange->request_.target.raw_path != "*") {
    if (site.options.gzip) return site.handler(with_gzip(std::move(exchange), *site.options.gzip));
    return site.handler(std::move(exchange));
  }
  ResponseHead options;
  options.fields.add("Allow", kServerMethods);
  exchange->begin(std::move(options));
  exchange->finish({});
}

void WireExchange::run(Pace& pace, std::function<void()> call) {
  connection_->site().scheduler.run({&pace, std::move(call), shared_from_this()});
}

void WireExchange::turn_away() {
  auto lock = connection_->lock();
  const bool begun = head_sent_;
  lock.unlock();
  if (begun) return abort();
  Fields fields;
  fields.add("Retry-After", "1");
  send_error(*this, 503, "The server has more requests than it can take.", std::move(fields));
}

Io WireExchange::inform(int status, const Fields& fields) {
  const auto lock = connection_->lock();
  if (const std::optional<Io> over = why_over()) return *over;
  if (head_sent_ || request_.version == 10) return Io::ok;
  if (status == 100) expects_continue_ = false;
  return send_interim(status, fields);
}

void WireExchange::allow_body() {
  if (!head_sent_ && std::exchange(expects_continue_, false) && !failure()) send_interim(100, {});
}

void WireExchange::begin(ResponseHead head) {
  const auto lock = connection_->lock();
  if (!head_sent_) response_ = std::move(head);
}

Io WireExchange::write_now(std::string_view data) {
  const auto lock = connection_->lock();
  const std::optional<Io> over = why_over();
  return over ? *over : send(data, false);
}

bool WireExchange::writable() {
  const auto lock = connection_->lock();
  return why_over() || !has_backlog();
}

void WireExchange::when_writable(Callback callback) {
  const auto lock = connection_->lock();
  if (why_over() || !has_backlog()) return connection_->fire(callback);
  when_backlog_gone(std::move(callback));
}

Io WireExchange::finish(std::string_view data) {
  const auto lock = connection_->lock();
  const std::optional<Io> over = why_over();
  return over ? *over : send(data, true);
}

void WireExchange::set_trailers(Fields trailers) {
  const auto lock = connection_->lock();
  response_trailers_ = std::move(trailers);
}

void WireExchange::abort() {
  const auto lock = connection_->lock();
  break_off();
}

void WireExchange::break_off() {
  if (finished_) return;
  broke_off_ = broke_off_ || !failure();
  cut();
}

void WireExchange::name_user(std::string user) {
  const auto lock = connection_->lock();
  user_ = std::move(user);
}

void WireExchange::account() {
  constexpr int kClientLeft = 499;  // As nginx has it.
  if (std::exchange(is_accounted_, true)) return;
  const int status = head_sent_ ? response_.status : broke_off_ ? 500 : kClientLeft;
  if (traffic_) traffic_->add(status, broke_off_, std::chrono::steady_clock::now() - began_);
  if (const auto& log = connection_->site().options.access_log) {
    log(access_line({request_, peer(), began_at_, status, body_size_, user_}));
  }
}

bool WireExchange::commit_head(std::optional<std::uint64_t> whole_size) {
  if (std::exchange(head_sent_, true)) return false;
  const bool to_head = request_.method == "HEAD";
  std::optional<std::uint64_t>& length = response_.content_length;
  // An empty answer to HEAD says nothing about the size of the answer to GET.
  if (!length && !(to_head && whole_size == 0)) length = whole_size;
  if (response_.has_trailers && request_.version != 10) length.reset();

  if (response_.status < 200 || response_.status == 204 || response_.status == 304) {
    length.reset();
  } else if (response_.status == 205) {
    length = 0;
  } else if (!to_head) {
    body_ = length ? Body::counted : Body::open_ended;
    body_left_ = length.value_or(0);
  }
  return true;
}

std::string_view WireExchange::admit(std::string_view data) {
  if (body_ != Body::open_ended) {
    data = data.substr(0, body_left_);
    body_left_ -= data.size();
  }
  body_size_ += data.size();
  return data;
}

bool WireExchange::admit(std::vector<FilePart>& parts) {
  if (body_ == Body::none) parts.clear();
  const std::uint64_t size = size_of(parts);
  if (body_ == Body::counted) {
    if (size > body_left_) return false;
    body_left_ -= size;
  }
  body_size_ += size;
  return true;
}

}  // namespace cattery::http
