#include "server/deploy/generation.h"

#include <fmt/core.h>

#include "server/core/apart.h"
#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"
#include "server/deploy/staging.h"
#include "server/log/log.h"
#include "server/unload/start_watch.h"

namespace cattery::deploy {
namespace {

constexpr int kMostPassesForAHang = 3;
constexpr auto kLookForShutdownEvery = std::chrono::milliseconds(50);

template <typename Work>
std::chrono::milliseconds time_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() -
                                                               start);
}

double in_seconds(std::chrono::milliseconds time) {
  return std::chrono::duration<double>(time).count();
}

}  // namespace

Generation::Generation(Services& services, const std::string& app, int number,
                       const fs::path& release, Setup setup,
                       std::shared_ptr<sessions::Ledger> sessions)
    : services_(services),
      name_(app),
      setup_(std::move(setup)),
      folder_(services.home.generations() / fmt::format("{}-{}", app, number)) {
  report_.generation = number;
  report_.version = version_of(release);
  try {
    stage(release, std::move(sessions));
  } catch (const std::exception&) {
    discard_tree(folder_);
    throw;
  }
}

Generation::~Generation() { discard_tree(folder_); }

void Generation::stage(const fs::path& release, std::shared_ptr<sessions::Ledger> sessions) {
  bridge::AppPlan plan;
  plan.name = name_;
  plan.context_path = context_path_of(name_);
  plan.generation = report_.generation;
  plan.root = copy();
  if (setup_.settings.deploy.development) {
    const fs::path entry = services_.places.of(name_).entry;
    if (fs::is_directory(entry)) plan.live_folder = entry;
  }
  plan.resources = folder_ / "resources";
  plan.temp = folder_ / "tmp";
  plan.sessions = std::move(sessions);

  report_.unpacking = time_of([&] {
    fs::create_directories(plan.temp);
    unpack(release, plan.root, setup_.settings.limits.archive,
           setup_.settings.deploy.share_jars ? &services_.jars : nullptr);
  });
  report_.scanning = time_of([&] {
    complete_plan(services_, setup_, plan, report_);
    report_.findings = links_.emplace(services_, plan).findings();
  });
  patches_.emplace(plan.index, services_.host.java_version(), !report_.converted.empty());
  guard_ = std::make_shared<const AddressGuard>(plan.model->context.address_valves);
  app_ = std::make_shared<bridge::HostedApp>(services_.host, std::move(plan));
}

void Generation::start() {
  const auto warnings = std::make_shared<std::vector<std::string>>();
  const std::chrono::milliseconds timeout = setup_.settings.deploy.start_timeout;
  report_.starting = time_of([&] {
    in_app_ = core::run_apart("start", [app = app_, warnings] {
      const unload::StartWatch defaults([&] { return app->loader(); });
      *warnings = app->start();
    });
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    while (!core::done_within(in_app_, kLookForShutdownEvery)) {
      if (services_.closing) throw server_is_stopping();
      if (std::chrono::steady_clock::now() < deadline) continue;
      throw Failure(Failure::Kind::hung,
                    fmt::format("Its start did not end within {} s. If it needs longer, raise "
                                "deploy.start_timeout.",
                                in_seconds(timeout)));
    }
    in_app_.get();
  });
  report_.at = std::chrono::system_clock::now();
  std::ranges::move(*warnings, std::back_inserter(report_.warnings));
}

Lease Generation::lease() {
  app_->take_sessions();
  if (links_) links_->begin();
  const auto last_gone = std::make_shared<std::promise<void>>();
  drained_ = last_gone->get_future();
  return {new Entrance{app_, guard_}, [last_gone](const Entrance* entrance) {
            delete entrance;
            last_gone->set_value();
          }};
}

void Generation::drain(Successor successor) {
  links_.reset();
  if (drained_.valid()) app_->retire(successor != Successor::none);
  const bool is_overlapped = successor == Successor::started;
  unload::Retired shown{name_, report_.generation, report_.version};
  if (drained_.valid()) shown.started_at = report_.at;
  retired_ =
      services_.reaper.begin_draining(std::move(shown), setup_.settings.deploy, is_overlapped);
  const std::chrono::milliseconds timeout = setup_.settings.deploy.drain_timeout;
  if (drained_.valid() && !services_.closing && !core::done_within(drained_, timeout)) {
    log::warning("{}: generation {} still has requests after {} s. They are cut off.", name_,
                 report_.generation, in_seconds(timeout));
  }
  services_.reaper.begin_stopping(retired_);
}

void Generation::stop() {
  const bool start_hangs = is_in_app() && !services_.closing;
  in_app_ = core::run_apart("stop", [app = app_, start = in_app_] {
    start.wait();
    app->stop();
  });
  const std::chrono::milliseconds timeout = setup_.settings.deploy.stop_timeout;
  if (!start_hangs && !core::done_within(in_app_, timeout)) {
    log::warning(
        "{}: generation {} has not stopped after {} s. If it needs longer, raise "
        "deploy.stop_timeout.",
        name_, report_.generation, in_seconds(timeout));
  }
  // The repairs end a call that hangs. What follows it may hang in its turn, or start more threads.
  for (int pass = 0; pass < kMostPassesForAHang && is_in_app(); ++pass) {
    services_.reaper.repair(retired_, app_->loader());
    in_app_.wait_for(std::chrono::seconds(1));
  }
  services_.reaper.repair(retired_, app_->loader());
}

void Generation::release() {
  // A loader that a hung thread holds is a leak like any other, and is reported meanwhile.
  const bool hangs = is_in_app();
  if (hangs) services_.reaper.watch(retired_, app_->loader());
  in_app_.wait();
  unload::Reaper::Loader loader = app_->loader();
  patches_.reset();
  std::exchange(app_, nullptr)->close();
  if (!hangs) services_.reaper.watch(retired_, std::move(loader));
}

bool Generation::is_in_app() const { return !core::done_within(in_app_, std::chrono::seconds(0)); }

}  // namespace cattery::deploy
