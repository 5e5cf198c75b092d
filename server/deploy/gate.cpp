#include "server/deploy/gate.h"

#include "server/http/error_page.h"

namespace cattery::deploy {

void Gate::enter(std::shared_ptr<http::Exchange> exchange) {
  exchange->count_in(traffic_);
  std::unique_lock lock(mutex_);
  if (holding_ && held_.size() < most_held_) return held_.push_back(std::move(exchange));
  const bool overflow = holding_;
  Lease lease = lease_;
  lock.unlock();

  if (overflow) {
    http::Fields fields;
    fields.add("Retry-After", "1");
    return http::send_error(*exchange, 503, "This app is starting.", std::move(fields));
  }
  if (!lease) return http::send_error(*exchange, 404, "This app is not running.");
  if (const int status = lease->guard->refusal_of(exchange->request(), exchange->peer())) {
    return http::send_error(*exchange, status);
  }
  bridge::HostedApp& app = *lease->app;
  exchange->hold(std::move(lease));
  app.serve(std::move(exchange));
}

std::shared_ptr<bridge::HostedApp> Gate::app() const {
  const std::lock_guard lock(mutex_);
  return lease_ ? lease_->app : nullptr;
}

void Gate::lead_to(Lease lease) {
  std::vector<std::shared_ptr<http::Exchange>> held;
  {
    const std::lock_guard lock(mutex_);
    lease_.swap(lease);
    holding_ = false;
    held.swap(held_);
  }
  for (auto& exchange : held) enter(std::move(exchange));
}

void Gate::announce_shutdown() {
  std::unique_lock lock(mutex_);
  const Lease lease = lease_;
  lock.unlock();
  if (lease) lease->app->retire(false);
}

void Gate::hold() {
  Lease old;
  const std::lock_guard lock(mutex_);
  old.swap(lease_);
  holding_ = true;
}

}  // namespace cattery::deploy
