#include "server/http/wire_exchange.h"

#include "server/http/error_page.h"

namespace cattery::http {

WireExchange::WireExchange(std::shared_ptr<Connection> connection, Request request)
    : connection_(std::move(connection)), request_(std::move(request)) {}

void WireExchange::deliver(std::shared_ptr<WireExchange> exchange) {
  Site& site = exchange->connection_->site();
  if (exchange->request_.target.raw_path != "*") return site.handler(std::move(exchange));

  ResponseHead options;
  options.fields.add("Allow", kServerMethods);
  exchange->begin(std::move(options));
  exchange->finish({});
}

bool WireExchange::run(Pace& pace, std::function<void()> call) {
  if (connection_->site().scheduler.run({&pace, std::move(call), shared_from_this()})) return true;
  auto lock = connection_->lock();
  const bool begun = head_sent_;
  lock.unlock();
  if (begun) {
    abort();
    return false;
  }
  Fields fields;
  fields.add("Retry-After", "1");
  send_error(*this, 503, "The server has more requests than it can take.", std::move(fields));
  return false;
}

void WireExchange::begin(ResponseHead head) {
  const auto lock = connection_->lock();
  if (!head_sent_) response_ = std::move(head);
}

void WireExchange::set_trailers(Fields trailers) {
  const auto lock = connection_->lock();
  response_trailers_ = std::move(trailers);
}

void WireExchange::commit_head(std::optional<std::uint64_t> whole_size) {
  head_sent_ = true;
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
}

std::string_view WireExchange::admit(std::string_view data) {
  if (body_ == Body::open_ended) return data;
  data = data.substr(0, body_left_);
  body_left_ -= data.size();
  return data;
}

bool WireExchange::admit(std::vector<FilePart>& parts) {
  if (body_ == Body::none) parts.clear();
  if (body_ != Body::counted) return true;
  const std::uint64_t size = size_of(parts);
  if (size > body_left_) return false;
  body_left_ -= size;
  return true;
}

std::uint64_t size_of(const std::vector<FilePart>& parts) {
  std::uint64_t size = 0;
  for (const FilePart& part : parts) size += part.text.size() + part.length;
  return size;
}

}  // namespace cattery::http
