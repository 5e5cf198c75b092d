// The changes of an app that nobody waits for: at the server's start, and after its files' own.
#include <fmt/core.h>

#include <thread>

#include "server/core/apart.h"
#include "server/deploy/app.h"
#include "server/deploy/failure.h"
#include "server/deploy/half_copy.h"
#include "server/log/log.h"

namespace cattery::deploy {

void App::expect() {
  const Turn turn = take_turn();
  awaits_resume_ = true;
  context_ = services_.places.context_stamp(name_);
  publish([](AppStatus&) {});
  runner_.hold_requests();
}

void App::resume() {
  const Turn turn = take_turn();
  awaits_resume_ = false;
  // An admin's call may have come first.
  if (runner_.serving() || !status() || status()->state == AppState::stopped) return;
  unattended([this] { resume_release(); });
  if (status()->state == AppState::starting) {
    // Its files are still arriving.
    runner_.withdraw();
    unpublish();
  } else if (!runner_.serving()) {
    runner_.stop();
  }
  follow_source_soon();
}

// What is new in webapps/ goes first, and the kept release is what is left to fall back on. But a
// start that the last run never saw the end of may hang: that one waits until the kept one serves.
void App::resume_release() {
  unattended([this] {
    const std::optional<Source> found = look();
    if (!found) return;
    releases().recognise(*found);
    if (found->stamp != releases().record().begun) consider(*found);
  });
  if (!runner_.serving()) run_kept_instead("not started");
}

void App::run_kept_instead(const std::string& failure) {
  if (!status() || releases().record().current == 0) return;
  const std::string why_not_the_news = status()->error;
  run_current(failure);
  publish([&](AppStatus& status) { status.error = why_not_the_news; });
}

void App::follow_source_soon() {
  if (follow_pending_.exchange(true)) return;
  core::run_apart("deploy", [this] {
    unattended([this] {
      const Turn turn = take_turn();
      follow_pending_ = false;
      if (!awaits_resume_) follow_source();
    });
  });
}

void App::follow_source() {
  const Place place = services_.places.of(name_);
  if (place.notes != notes_) {
    for (const std::string& note : notes_ = place.notes) log::warning("{}", note);
  }
  if (!status() && !place.has_app()) return;
  const std::optional<Source> found = look();
  if (!found) return forget();
  const std::string context = services_.places.context_stamp(name_);
  const bool is_stopped = status() && status()->state == AppState::stopped;
  if (std::exchange(context_, context) != context && !is_stopped) return follow_context(*found);
  consider(*found);
}

// The new context file may be what a refused entry lacked. If not, the current release gets it.
void App::follow_context(const Source& source) {
  refused_.clear();
  if (status()) publish([](AppStatus& status) { status.error.clear(); });
  const auto generation = [this] { return status() ? status()->start.generation : 0; };
  const int before = generation();
  unattended([&] { consider(source); });
  if (generation() == before) run_kept_instead("not reloaded");
}

// Runs `source`, unless that has been tried or it is too early.
void App::consider(const Source& source) {
  const Releases::Record& record = releases().record();
  if (source.stamp == record.source || source.stamp == refused_ || source.is_arriving()) return;
  if (follows_in_place(source)) return;
  refused_ = source.stamp;
  attempt(source.label() + " not deployed", [&] {
    if (source.stamp == record.hung) {
      throw std::runtime_error("Its start hung the last time. To try it again, reload the app.");
    }
    if (fs::is_directory(source.path)) hold_back_if_half_copied(source);
  });
  run_source(source);
}

void App::hold_back_if_half_copied(const Source& source) {
  const config::AppSettings settings = read_config(services_.home).settings_for(name_);
  const std::chrono::milliseconds left = source.left_of(settings.deploy.copy_timeout);
  if (left.count() == 0) return;
  const int current = releases().record().current;
  const std::string sign = sign_of_half_copy(
      source.path, current == 0 ? fs::path() : releases().path_of(current), services_, settings);
  if (sign.empty()) return;

  held_back_ = source.stamp;
  core::run_apart("deploy", [this, left, stamp = source.stamp] {
    std::this_thread::sleep_for(left);
    unattended([&] { run_held_back(stamp); });
  });
  throw std::runtime_error(
      fmt::format("It looks half copied. {} If it is meant to be so, reload the app, or it is "
                  "deployed as it is in {} s (deploy.copy_timeout).",
                  sign, std::chrono::ceil<std::chrono::seconds>(left).count()));
}

void App::run_held_back(const std::string& stamp) {
  const Turn turn = take_turn();
  if (held_back_ != stamp) return;
  const std::optional<Source> found = look();
  if (found && found->stamp == stamp && !found->is_arriving()) run_source(*found);
}

// A Failure has been logged already.
void App::unattended(const std::function<void()>& change) const {
  try {
    change();
  } catch (const Failure&) {
    return;
  } catch (const std::exception& error) {
    log::error("{}: {}", name_, error.what());
  }
}

}  // namespace cattery::deploy
