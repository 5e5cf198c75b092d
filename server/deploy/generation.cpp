#include "server/deploy/generation.h"

#include <fmt/core.h>

#include "loaders/archive/extract.h"
#include "loaders/classpath/index.h"
#include "loaders/classpath/web_resources.h"
#include "server/deploy/apart.h"
#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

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
                       const fs::path& release, const config::AppSettings& settings)
    : services_(services),
      name_(app),
      settings_(settings),
      folder_(services.home.generations() / fmt::format("{}-{}", app, number)) {
  report_.generation = number;
  try {
    stage(release);
  } catch (const std::exception&) {
    discard_tree(folder_);
    throw;
  }
}

Generation::~Generation() { discard_tree(folder_); }

void Generation::stage(const fs::path& release) {
  bridge::AppPlan plan;
  plan.name = name_;
  plan.context_path = context_path_of(name_);
  plan.generation = report_.generation;
  plan.root = folder_ / "root";
  plan.resources = folder_ / "resources";
  plan.temp = folder_ / "tmp";
  plan.settings = settings_;

  report_.unpacking = time_of([&] {
    fs::create_directories(plan.temp);
    fs::is_directory(release) ? copy_tree(release, plan.root)
                              : archive::extract(release, plan.root);
  });
  report_.scanning = time_of([&] {
    plan.index = classpath::ClassPathIndex::of_app(plan.root, services_.host.java_version());
    classpath::unpack_web_resources(*plan.index, plan.resources);
    plan.model = std::make_shared<const descriptor::WebApp>(descriptor::assemble(
        plan.root, *plan.index, services_.host.surroundings(settings_.loader)));
  });
  report_.warnings = plan.model->warnings;
  app_ = std::make_shared<bridge::HostedApp>(services_.host, std::move(plan));
}

void Generation::start() {
  const auto warnings = std::make_shared<std::vector<std::string>>();
  const std::chrono::milliseconds timeout = settings_.deploy.start_timeout;
  report_.starting = time_of([&] {
    in_app_ = run_apart("start", [app = app_, warnings] { *warnings = app->start(); });
    if (done_within(in_app_, timeout)) return in_app_.get();
    throw Failure(Failure::Kind::hung,
                  fmt::format("Its start did not end within {} s. If it needs longer, raise "
                              "deploy.start_timeout.",
                              in_seconds(timeout)));
  });
  report_.at = std::chrono::system_clock::now();
  if (settings_.deploy.check == config::Check::off) return;
  std::ranges::move(*warnings, std::back_inserter(report_.warnings));
}

Lease Generation::lease() {
  const auto last_gone = std::make_shared<std::promise<void>>();
  drained_ = last_gone->get_future();
  return {app_.get(), [app = app_, last_gone](bridge::HostedApp*) { last_gone->set_value(); }};
}

void Generation::drain() {
  retired_ = &services_.reaper.begin_draining(name_, report_.generation);
  const std::chrono::milliseconds timeout = settings_.deploy.drain_timeout;
  if (drained_.valid() && !done_within(drained_, timeout)) {
    log::warning("{}: generation {} still has requests after {} s. They are cut off.", name_,
                 report_.generation, in_seconds(timeout));
  }
  services_.reaper.begin_stopping(*retired_);
}

void Generation::stop() {
  const bool hung = !done_within(in_app_, std::chrono::seconds(0));
  in_app_ = run_apart("stop", [app = app_, start = in_app_] {
    start.wait();
    app->stop();
  });
  const std::chrono::milliseconds timeout = settings_.deploy.drain_timeout;
  if (hung || done_within(in_app_, timeout)) return;
  log::warning("{}: generation {} has not stopped after {} s. The server goes on without it.",
               name_, report_.generation, in_seconds(timeout));
}

void Generation::release() {
  in_app_.wait();
  auto loader = app_->loader();
  app_->close();
  app_.reset();
  services_.reaper.watch(*retired_, std::move(loader));
}

}  // namespace cattery::deploy
