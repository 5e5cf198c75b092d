#include "server/deploy/app.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"
#include "server/deploy/layout.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

// An upload replaces the WAR of its version, however that one's name is spelt.
fs::path place_of_upload(const fs::path& webapps, const std::string& app, const fs::path& war) {
  const std::vector<fs::path> entries = list_sources(webapps, app)[app];
  if (entries.empty()) return webapps / war.filename();
  const fs::path& latest = entries.front();
  if (is_earlier_version(version_of(war), version_of(latest))) {
    throw Failure(Failure::Kind::wrong_state,
                  fmt::format("{} would be ignored, since {} is a later version. Give it a later "
                              "one still, or undeploy that one.",
                              war.filename().string(), label_of(latest)));
  }
  const bool replaces = version_of(war) == version_of(latest) && !fs::is_directory(latest);
  return replaces ? latest : webapps / war.filename();
}

// Only for a file of the server's own, which nobody writes to again.
void link_or_copy(const fs::path& from, const fs::path& to) {
  std::error_code unlinkable;
  fs::create_hard_link(from, to, unlinkable);
  if (unlinkable) copy_file_and_time(from, to);
}

std::string outcome_of_failure(const Generation* serving, int served_before) {
  if (!serving) return "";
  const int number = serving->report().generation;
  if (number == served_before) return fmt::format("; generation {} keeps serving", number);
  return fmt::format("; the old release serves again, as generation {}", number);
}

}  // namespace

App::App(Services& services, const std::string& name)
    : services_(services), name_(name), runner_(services, name) {}

std::optional<AppStatus> App::status() const {
  const std::lock_guard lock(status_mutex_);
  std::optional<AppStatus> status = status_;
  if (status) status->traffic = runner_.traffic();
  return status;
}

std::shared_ptr<bridge::HostedApp> App::hosted() const {
  if (auto serving = hosted_if_any()) return serving;
  throw Failure(Failure::Kind::wrong_state,
                fmt::format("{} is not serving. Start it, or wait until it has started.", name_));
}

std::vector<std::string> App::versions() const {
  std::vector<std::string> all;
  if (services_.places.of(name_).named_by.empty()) {
    const std::vector<fs::path> entries = list_sources(services_.home.webapps(), name_)[name_];
    std::ranges::transform(entries, std::back_inserter(all), version_of);
  }
  all.erase(std::unique(all.begin(), all.end()), all.end());
  if (all.empty()) all.emplace_back();
  return all;
}

// All that needs room on the disk comes before the start. One rename then decides.
bool App::deploy(const fs::path& war) {
  const Turn turn = take_turn();
  if (const Place place = services_.places.of(name_); !place.named_by.empty()) {
    throw Failure(Failure::Kind::wrong_state,
                  fmt::format("{} is deployed from where {} says, and an upload never writes "
                              "there. Replace its files there, or remove that setting.",
                              name_, place.named_by));
  }
  const fs::path place = place_of_upload(services_.home.webapps(), name_, war);
  const bool is_new = !status();
  try {
    attempt(war.filename().string() + " not deployed", [&] {
      const int release = releases().keep(war, link_or_copy);
      Draft draft(place, [&](const fs::path& path) { copy_tree(war, path); });
      run(release, Files::latest, [&] { adopt(release, put_and_stamp(draft)); });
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
  run_current("not started");
}

void App::stop() {
  const Turn turn = take_turn_if_deployed();
  held_back_.clear();
  runner_.stop();
  publish([](AppStatus& status) {
    status.state = AppState::stopped;
    status.patches.clear();
  });
  log::info("{} is stopped.", name_);
}

void App::roll_back() {
  const Turn turn = take_turn_if_deployed();
  if (!releases_ || releases_->record().previous == 0) {
    throw Failure(Failure::Kind::wrong_state,
                  fmt::format("{} has no earlier release to return to.", name_));
  }
  // An entry that was refused must not undo this later. One that nobody has seen yet is still due.
  const Releases::Record record = releases_->record();
  const std::string dealt_with = refused_.empty() ? record.source : refused_;
  attempt(name_ + " not rolled back", [&] {
    run(record.previous, files_of(record.previous), [&] { releases_->roll_back(dealt_with); });
  });
  held_back_.clear();
}

void App::undeploy() {
  const Turn turn = take_turn_if_deployed();
  remove_entries();
}

void App::undeploy_version(const std::string& version) {
  const Turn turn = take_turn_if_deployed();
  const std::vector<std::string> all = versions();
  if (std::ranges::count(all, version) == 0) throw no_such_app(with_version(name_, version));
  if (all.size() == 1) return remove_entries();
  const std::vector<fs::path> entries = list_sources(services_.home.webapps(), name_)[name_];
  for (const fs::path& entry : entries | std::views::reverse) {
    if (version_of(entry) == version) remove_at_once(entry);
  }
  if (version == all.front()) run_latest();
}

void App::remove_entries() {
  if (const Place place = services_.places.of(name_); !place.named_by.empty()) {
    forget();
    if (!place.entry.empty()) refused_ = Source(place.entry).stamp;
    log::info(
        "{}: its files stay. It returns when they change or the server restarts, unless {} "
        "is removed.",
        name_, place.named_by);
    return;
  }
  // The ignored ones first, or a crash would leave one of them to be deployed.
  const std::vector<fs::path> entries = list_sources(services_.home.webapps(), name_)[name_];
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) remove_at_once(*entry);
  forget();
}

void App::shut_down() {
  closed_ = true;
  const Turn turn(turns_);
  runner_.stop();
}

App::Turn App::take_turn() {
  Turn turn(turns_);
  if (closed_) throw server_is_stopping();
  return turn;
}

App::Turn App::take_turn_if_deployed() {
  Turn turn = take_turn();
  if (!status()) throw no_such_app(name_);
  return turn;
}

// The app's entry. With one, releases() throws no more.
std::optional<Source> App::look() {
  std::optional<Source> found;
  attempt(name_ + " not deployed", [&] {
    const Place place = services_.places.settled(name_);
    if (!place.problem.empty()) throw std::runtime_error(place.problem);
    if (place.entry.empty()) return;
    found.emplace(place.entry);
    releases();
  });
  return found;
}

// The entry if that is news, or failed before; else the current release again.
void App::run_latest() {
  const std::optional<Source> found = look();
  const bool is_news = found && found->stamp != releases().record().source;
  if (is_news && !found->is_arriving()) return run_source(*found);
  run_current("not reloaded");
}

void App::run_source(const Source& source) {
  refused_ = source.stamp;
  held_back_.clear();
  try {
    attempt(source.label() + " not deployed", [&] {
      check_links(source.path, read_config(services_.home).settings_for(name_).deploy);
      releases().note_start(source.stamp, "");
      const int release = releases().keep(source.path);
      if (source.has_changed()) {
        throw std::runtime_error("It changed while it was read, and is tried again when it rests.");
      }
      run(release, Files::latest, [&] { adopt(release, source.stamp); });
    });
  } catch (const Failure& failure) {
    if (failure.kind() != Failure::Kind::interrupted) {
      releases().note_start("", failure.kind() == Failure::Kind::hung ? source.stamp : "");
    }
    throw;
  }
}

void App::run_current(const std::string& failure) {
  attempt(name_ + " " + failure, [&] {
    const int current = releases().record().current;
    if (current == 0) throw std::runtime_error("Its files are gone or still arriving.");
    run(current, files_of(current), [] {});
  });
}

void App::adopt(int release, const std::string& stamp) {
  releases().adopt(release, stamp);
  refused_.clear();
  held_back_.clear();
}

App::Files App::files_of(int release) {
  return release == releases().record().origin ? Files::latest : Files::earlier;
}

void App::run(int release, Files files, const std::function<void()>& commit) {
  context_ = services_.places.context_stamp(name_);
  const std::string version = version_of(releases().path_of(release));
  // It may hold a valve that guards the app.
  if (const fs::path own = services_.home.context_file(with_version(name_, version));
      !version.empty() && fs::exists(own)) {
    throw std::runtime_error(fmt::format(
        "All versions share one context file. Rename {} to {}.xml.", own.string(), name_));
  }
  Setup setup = read_setup(services_.home, name_);
  // The folder's pages do not go with an earlier release's classes.
  if (files == Files::earlier) setup.settings.deploy.development = false;
  publish([&](AppStatus& status) {
    if (!runner_.serving()) status.state = AppState::starting;
  });
  runner_.replace(releases().path_of(release), setup, commit);

  const Start& start = runner_.serving()->report();
  publish([&](AppStatus& status) {
    status.error.clear();
    status.state = AppState::serving;
    status.start = start;
    status.patches.clear();
  });
  services_.upkeep.note_change();
  if (!start.live_folder.empty()) follow_source_soon();  // It may be ahead of the release.
  for (const std::string& warning : start.warnings) log::warning("{}: {}", name_, warning);
  log::info("{}: generation {} serves {}, after {} ms to unpack, {} to scan and {} to start.",
            name_, start.generation, status()->path, start.unpacking.count(),
            start.scanning.count(), start.starting.count());
}

// Turns whatever `change` throws into one Failure, one log entry and the app's last error.
void App::attempt(const std::string& what, const std::function<void()>& change) {
  const int before = runner_.serving() ? runner_.serving()->report().generation : 0;
  try {
    change();
  } catch (const std::exception& error) {
    if (releases_) releases_->remove_unnamed();
    services_.upkeep.note_change();  // Its jars may have got into the caches.
    Generation* serving = runner_.serving();
    const std::string message =
        fmt::format("{}{}.\n{}", what, outcome_of_failure(serving, before), error.what());
    log::error("{}", message);
    publish([&](AppStatus& status) {
      status.error = message;
      if (serving) status.start = serving->report();
      status.patches = serving ? serving->patches().list() : std::vector<Patched>();
      if (status.state == AppState::stopped) return;
      status.state = serving ? AppState::serving : AppState::failed;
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
  held_back_.clear();
  Releases::discard(services_.home.kept() / name_);
  if (had_started) log::info("{} is undeployed.", name_);
  unpublish();
  if (had_started) services_.upkeep.note_change();
}

void App::publish(const std::function<void(AppStatus&)>& change) {
  const std::lock_guard lock(status_mutex_);
  if (!status_) {
    status_.emplace();
    status_->name = name_;
    status_->path = path_of_app(name_);
  }
  change(*status_);
}

void App::unpublish() {
  const std::lock_guard lock(status_mutex_);
  status_.reset();
}

Releases& App::releases() {
  if (!releases_) releases_.emplace(services_.home.kept() / name_);
  return *releases_;
}

}  // namespace cattery::deploy
