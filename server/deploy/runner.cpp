#include "server/deploy/runner.h"

#include "server/core/apart.h"
#include "server/deploy/app_name.h"
#include "server/deploy/session_file.h"
#include "server/log/log.h"
#include "server/sessions/shared_ledger.h"

namespace cattery::deploy {
namespace {

// Most generations stop at once, and a caller is then spared finding two of them running.
constexpr auto kWaitForQuickStop = std::chrono::milliseconds(500);
constexpr auto kLookForSessions = std::chrono::milliseconds(50);

}  // namespace

Runner::Runner(Services& services, std::string app)
    : services_(services),
      name_(std::move(app)),
      gate_(services.config.http.workers + services.config.http.queue),
      sessions_(new_ledger()),
      session_file_(services.home.kept() / name_ / "sessions.json") {}

void Runner::replace(const std::filesystem::path& release, const Setup& setup,
                     const std::function<void()>& commit) {
  const std::shared_ptr<Generation> next = stage(release, setup);
  if (setup.settings.deploy.strategy == config::Strategy::stop_first) {
    stop_then_start(next, commit);
  } else {
    start(next, commit);
  }
  serving_release_ = release;
}

std::shared_ptr<Generation> Runner::stage(const std::filesystem::path& release,
                                          const Setup& setup) {
  return std::make_shared<Generation>(services_, name_, ++last_generation_, release, setup,
                                      sessions_);
}

void Runner::start(const std::shared_ptr<Generation>& next, const std::function<void()>& commit) {
  try {
    next->start();
    commit();
  } catch (const std::exception&) {
    retire(next);
    throw;
  }
  if (!serving_) load_sessions(name_, *sessions_, session_file_);
  gate_.lead_to(next->lease());
  services_.routes.set(context_path_of(name_), &gate_);
  if (const auto old = std::exchange(serving_, next)) {
    retire(old, Successor::started);
    stops_.back().wait_for(kWaitForQuickStop);
  }
}

void Runner::stop_then_start(const std::shared_ptr<Generation>& next,
                             const std::function<void()>& commit) {
  if (!serving_) {
    await_stops();
    return start(next, commit);
  }
  const Setup old_setup = serving_->setup();
  gate_.hold();
  retire(std::move(serving_), Successor::due);
  await_stops();
  save_sessions(name_, *sessions_, session_file_);  // The start may outlast the server.
  try {
    start(next, commit);
  } catch (const std::exception&) {
    if (services_.closing) throw;
    await_stops();
    try {
      start(stage(serving_release_, old_setup), [] {});
    } catch (const std::exception& error) {
      log::error("{}: the release that was serving did not start again.\n{}", name_, error.what());
      gate_.lead_to(nullptr);
    }
    throw;
  }
}

void Runner::hold_requests() {
  gate_.hold();
  services_.routes.set(context_path_of(name_), &gate_);
}

void Runner::stop() {
  retire_serving();
  // Saved as soon as they are handed on, since a slow stop may end in a kill.
  for (const auto& stop : stops_) {
    while (sessions_->has_members() && !core::done_within(stop, kLookForSessions)) {
    }
  }
  save_sessions(name_, *sessions_, session_file_);
  await_stops();
}

void Runner::retire_serving() {
  gate_.lead_to(nullptr);
  if (serving_) retire(std::move(serving_));
}

void Runner::withdraw() {
  services_.routes.set(context_path_of(name_), nullptr);
  sessions_->discard();
  retire_serving();
  await_stops();
  sessions_ = new_ledger();
}

std::shared_ptr<sessions::Ledger> Runner::new_ledger() const {
  return sessions::make_ledger(name_, services_.config.sessions, services_.redis.get());
}

void Runner::retire(std::shared_ptr<Generation> generation, Successor successor) {
  std::erase_if(stops_,
                [](const auto& stop) { return core::done_within(stop, std::chrono::seconds(0)); });
  const auto stopped = std::make_shared<std::promise<void>>();
  stops_.emplace_back(stopped->get_future());
  core::run_apart("retire", [this, generation = std::move(generation), stopped, successor] {
    try {
      generation->drain(successor);
      generation->stop();
      stopped->set_value();
      generation->release();
    } catch (const std::exception& error) {
      log::error("{}: generation {} could not be retired.\n{}", name_,
                 generation->report().generation, error.what());
    }
  });
}

void Runner::await_stops() {
  for (const auto& stop : std::exchange(stops_, {})) stop.wait();
}

}  // namespace cattery::deploy
