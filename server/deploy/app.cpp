#include "server/deploy/app.h"

#include <fmt/core.h>

#include "server/core/apart.h"
#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"
#include "server/log/log.h"
#include "server/unload/repairs.h"

namespace cattery::deploy {
namespace {

// The record once `release` has taken over from the source with `stamp`.
Releases::Record advanced(const Releases::Record& record, int release, const std::string& stamp) {
  return {release, release == record.current ? record.previous : record.current, stamp, ""};
}

// For changes that nobody waits for. A Failure has been logged already.
void unattended(const std::string& app, const std::function<void()>& change) {
  try {
    change();
  } catch (const Failure&) {
    return;
  } catch (const std::exception& error) {
    log::error("{}: {}", app, error.what());
  }
}

}  // namespace

App::App(Services& services, const std::string& name)
    : services_(services), name_(name), runner_(services, name) {}

std::optional<AppStatus> App::status() const {
  const std::lock_guard lock(status_mutex_);
  return status_;
}

void App::expect() {
  const Turn turn = take_turn();
  publish([](AppStatus&) {});
  runner_.hold_requests();
}

void App::resume() {
  const Turn turn = take_turn();
  if (runner_.serving()) return;  // A deploy came first.
  unattended(name_, [this] { resume_release(); });
  if (runner_.serving()) return;
  runner_.stop();
  if (status() && status()->state == AppState::starting) {
    // Its files are still arriving, and the watcher will see them.
    const std::lock_guard lock(status_mutex_);
    status_.reset();
    runner_.withdraw();
  }
}

void App::resume_release() {
  std::optional<Source> found;
  Releases::Record record;
  bool is_kept = false;
  attempt(name_ + " not started", [&] {
    found = source();
    record = releases().record();
    if (!found || record.current == 0) return;
    // A home that was moved or restored has new stamps on the same files.
    const int from_source = std::max(record.current, record.previous);
    is_kept =
        found->stamp == record.source || same_content(found->path, releases().path_of(from_source));
  });
  if (!found) return;
  if (is_kept) {
    record.source = found->stamp;
  } else if (record.current != 0 && found->stamp == record.hung) {
    unattended(name_, [&] {
      refused_ = found->stamp;
      attempt(found->label() + " not deployed", [] {
        throw std::runtime_error("Its start hung the last time. To try it again, reload the app.");
      });
    });
  } else if (!found->is_arriving()) {
    unattended(name_, [&] { run_source(*found); });
    record = releases().record();
  }
  if (runner_.serving() || record.current == 0) return;

  const std::string error = status() ? status()->error : "";
  attempt(name_ + " not started", [&] { run_kept(record.current, record); });
  publish([&](AppStatus& status) { status.error = error; });
}

void App::follow_source_soon() {
  if (follow_pending_.exchange(true)) return;
  core::run_apart("deploy", [this] {
    unattended(name_, [this] {
      const Turn turn = take_turn();
      follow_pending_ = false;
      follow_source();
    });
  });
}

void App::follow_source() {
  const std::optional<Source> found = source();
  if (!found) return status() ? forget() : void();
  if (found->ignored != ignored_) {
    for (const fs::path& other : ignored_ = found->ignored) {
      log::warning("{} is ignored, since {} is beside it.", other.string(), found->label());
    }
  }
  if (found->stamp == refused_ || found->is_arriving()) return;
  if (!releases_ || found->stamp != releases_->record().source) run_source(*found);
}

bool App::deploy(const fs::path& war) {
  const Turn turn = take_turn();
  const bool is_new = !status();
  try {
    attempt(war.filename().string() + " not deployed", [&] {
      const int current = releases().record().current;
      const bool is_current = current != 0 && same_content(war, releases().path_of(current));
      const int release = is_current ? current : releases().add(war);
      run(release, [&] {
        const std::optional<Source> old = source();
        const bool replaces = old && !fs::is_directory(old->path);
        const fs::path file = replaces ? old->path : services_.home.webapps() / war.filename();
        replace_with_copy(file, war);
        releases().save(advanced(releases().record(), release, shallow_stamp(file)));
      });
    });
  } catch (const Failure&) {
    if (is_new) forget();
    throw;
  }
  return is_new;
}

void App::reload() {
  const Turn turn = take_turn_if_deployed();
  if (status()->state == AppState::stopped) {
    throw Failure(Failure::Kind::wrong_state,
                  fmt::format("{} is stopped. Start it instead.", name_));
  }
  run_latest();
}

void App::start() {
  const Turn turn = take_turn_if_deployed();
  if (runner_.serving()) return;
  if (!releases_ || releases_->record().current == 0) return run_latest();
  attempt(name_ + " not started",
          [&] { run_kept(releases().record().current, releases().record()); });
}

void App::stop() {
  const Turn turn = take_turn_if_deployed();
  runner_.stop();
  publish([](AppStatus& status) { status.state = AppState::stopped; });
  log::info("{} is stopped.", name_);
}

void App::roll_back() {
  const Turn turn = take_turn_if_deployed();
  if (!releases_ || releases_->record().previous == 0) {
    throw Failure(Failure::Kind::wrong_state,
                  fmt::format("{} has no earlier release to return to.", name_));
  }
  attempt(name_ + " not rolled back", [&] {
    Releases::Record record = releases().record();
    std::swap(record.current, record.previous);
    if (const std::optional<Source> found = source()) record.source = found->stamp;
    run_kept(record.current, record);
  });
}

void App::undeploy() {
  const Turn turn = take_turn_if_deployed();
  // Out of sight in one step, so that a crash leaves no half-removed folder to be deployed.
  const fs::path hidden = services_.home.webapps() / ("." + name_ + ".old");
  auto entries = list_sources(services_.home.webapps())[name_];
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    discard_tree(hidden);
    fs::rename(*entry, hidden);
  }
  discard_tree(hidden);
  forget();
}

void App::shut_down() {
  closed_ = true;
  const Turn turn(turn_);
  runner_.stop();
}

App::Turn App::take_turn() {
  Turn turn(turn_);
  if (closed_) throw Failure(Failure::Kind::wrong_state, "The server is stopping.");
  return turn;
}

App::Turn App::take_turn_if_deployed() {
  Turn turn = take_turn();
  if (!status()) throw no_such_app(name_);
  return turn;
}

// What is in webapps/ if that is news, or failed before; else the current release again.
void App::run_latest() {
  const std::optional<Source> found = source();
  const bool is_news = found && (!releases_ || found->stamp != releases_->record().source);
  if (is_news && !found->is_arriving()) return run_source(*found);
  attempt(name_ + " not reloaded",
          [&] { run_kept(releases().record().current, releases().record()); });
}

void App::run_source(const Source& source) {
  refused_ = source.stamp;
  try {
    attempt(source.label() + " not deployed", [&] {
      const Releases::Record record = releases().record();
      const bool is_current =
          record.current != 0 && same_content(source.path, releases().path_of(record.current));
      const int release = is_current ? record.current : releases().add(source.path);
      if (source.has_changed()) {
        throw std::runtime_error("It changed while it was read, and is tried again when it rests.");
      }
      run(release, [&] { releases().save(advanced(record, release, source.stamp)); });
    });
  } catch (const Failure& failure) {
    if (failure.kind() != Failure::Kind::hung) throw;
    Releases::Record record = releases().record();
    record.hung = source.stamp;
    releases().save(record);
    throw;
  }
}

void App::run_kept(int release, const Releases::Record& afterwards) {
  run(release, [&] {
    if (afterwards != releases().record()) releases().save(afterwards);
  });
}

void App::run(int release, const std::function<void()>& commit) {
  const config::Config config = config::load(services_.home.root, unload::repair_names());
  publish([&](AppStatus& status) {
    if (!runner_.serving()) status.state = AppState::starting;
  });
  runner_.replace(releases().path_of(release), config.settings_for(name_), commit);

  const Start& start = runner_.serving()->report();
  publish([&](AppStatus& status) {
    status.error.clear();
    status.state = AppState::serving;
    status.start = start;
  });
  for (const std::string& warning : start.warnings) log::warning("{}: {}", name_, warning);
  log::info("{}: generation {} serves {}, after {} ms to unpack, {} to scan and {} to start.",
            name_, start.generation, status()->path, start.unpacking.count(),
            start.scanning.count(), start.starting.count());
}

// Turns whatever `change` throws into one Failure, one log entry and the app's last error.
void App::attempt(const std::string& what, const std::function<void()>& change) {
  try {
    change();
  } catch (const std::exception& error) {
    if (releases_) releases_->remove_unnamed();
    const Generation* serving = runner_.serving();
    const std::string outcome =
        serving ? fmt::format("; generation {} keeps serving", serving->report().generation) : "";
    const std::string message = fmt::format("{}{}.\n{}", what, outcome, error.what());
    log::error("{}", message);
    publish([&](AppStatus& status) {
      status.error = message;
      status.state = serving ? AppState::serving : AppState::failed;
      if (serving) status.start = serving->report();
    });
    const auto* failure = dynamic_cast<const Failure*>(&error);
    throw Failure(failure ? failure->kind() : Failure::Kind::cannot_start, message);
  }
}

void App::forget() {
  const bool had_started = status() && status()->start.generation != 0;
  runner_.withdraw();
  releases_.reset();
  refused_.clear();
  discard_tree(services_.home.kept() / name_);
  if (had_started) log::info("{} is undeployed.", name_);
  const std::lock_guard lock(status_mutex_);
  status_.reset();
}

void App::publish(const std::function<void(AppStatus&)>& change) {
  const std::lock_guard lock(status_mutex_);
  if (!status_) {
    status_.emplace();
    status_->name = name_;
    status_->path = name_ == "ROOT" ? "/" : context_path_of(name_);
  }
  change(*status_);
}

std::optional<Source> App::source() const { return Source::find(services_.home.webapps(), name_); }

Releases& App::releases() {
  if (!releases_) releases_.emplace(services_.home.kept() / name_);
  return *releases_;
}

}  // namespace cattery::deploy
