#include "server/deploy/watcher.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>
#include <vector>

#include "server/core/apart.h"
#include "server/deploy/app_name.h"
#include "server/deploy/files.h"
#include "server/deploy/source.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

using namespace std::chrono_literals;

constexpr auto kRestOfWar = 100ms;
constexpr auto kSurveyEvery = 1s;
constexpr auto kTick = 50ms;

constexpr std::uint32_t kEvents = IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_CLOSE_WRITE |
                                  IN_ATTRIB | IN_ONLYDIR | IN_EXCL_UNLINK;

}  // namespace

Watcher::Watcher(fs::path webapps, Places& places, std::function<void(const std::string&)> changed)
    : webapps_(std::move(webapps)),
      places_(places),
      changed_(std::move(changed)),
      events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  core::run_apart("watcher", [this] { run(); });
}

void Watcher::run() {
  for (;;) {
    try {
      read_events();
      survey();
      report_rested();
    } catch (const std::exception& error) {
      if (std::exchange(last_error_, error.what()) != error.what()) {
        log::warning("Changes in webapps/ may go unnoticed: {}", error.what());
      }
    }
    std::this_thread::sleep_for(kTick);  // A copy raises thousands of events; take them in batches.
    pollfd wanted{events_.get(), POLLIN, 0};
    if (rested_at_.empty()) ::poll(&wanted, 1, (kSurveyEvery - kTick) / 1ms);
  }
}

void Watcher::read_events() {
  alignas(inotify_event) std::array<char, 64 << 10> buffer;
  for (ssize_t size = 0; (size = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      at += sizeof event + event.len;
      if (event.mask & IN_Q_OVERFLOW) {
        for (auto& [app, stamp] : stamps_) stamp.clear();
      }
      if (event.mask & IN_IGNORED) {
        watches_.erase(event.wd);
        wars_.erase(event.wd);
      }
      for (auto [war, end] = wars_.equal_range(event.wd); war != end; ++war) {
        stamps_[war->second].clear();
      }
      if (event.len == 0) continue;
      // Closing a file leaves its stamp as it is, and is what a waiting WAR needs.
      if (event.wd == top_watch_ && (event.mask & IN_CLOSE_WRITE)) {
        if (const auto app = app_name_of(event.name, false)) stamps_[*app].clear();
      }
      const auto [first, last] = watches_.equal_range(event.wd);
      for (const auto& [id, watched] : std::vector<std::pair<int, Watched>>(first, last)) {
        rested_at_[watched.app] = Clock::now() + kRestOfFolder;
        if ((event.mask & IN_ISDIR) && (event.mask & (IN_CREATE | IN_MOVED_TO))) {
          watch_folder(watched.app, watched.folder / event.name);
        }
      }
    }
  }
}

void Watcher::survey() {
  top_watch_ = ::inotify_add_watch(events_.get(), webapps_.c_str(), kEvents);
  const auto sources = places_.list();
  std::erase_if(stamps_, [&](const auto& known) {
    if (sources.contains(known.first)) return false;
    rested_at_[known.first] = Clock::now() + kRestOfFolder;
    arrangements_.erase(known.first);
    return true;
  });
  for (const auto& [app, place] : sources) {
    const std::string stamp = shallow_stamp(place.entry) + "+" + std::to_string(place.notes.size());
    const std::string arrangement = places_.context_stamp(app) + place.named_by + place.problem;
    // A file in conf/ may be half saved, like a folder.
    const auto known = arrangements_.emplace(app, arrangement).first;
    const bool is_rearranged = std::exchange(known->second, arrangement) != arrangement;
    if (std::exchange(stamps_[app], stamp) == stamp && !is_rearranged) continue;
    const bool is_war = fs::is_regular_file(place.entry);
    rested_at_[app] = Clock::now() + (is_war && !is_rearranged ? kRestOfWar : kRestOfFolder);
    if (fs::is_directory(place.entry)) watch_folder(app, place.entry);
    if (is_war && !place.named_by.empty()) watch_war(app, place.entry);
  }
}

void Watcher::watch_war(const std::string& app, const fs::path& war) {
  const int id = ::inotify_add_watch(events_.get(), war.c_str(), IN_CLOSE_WRITE);
  std::erase_if(wars_, [&](const auto& known) { return known.second == app; });
  if (id >= 0) wars_.emplace(id, app);
}

void Watcher::watch_folder(const std::string& app, const fs::path& folder) {
  const int id = ::inotify_add_watch(events_.get(), folder.c_str(), kEvents);
  if (id < 0 && (errno == ENOSPC || !events_)) {
    throw std::runtime_error("the kernel's limits in fs.inotify are used up. Raise them.");
  }
  if (id < 0) return;  // It is gone again, or cannot be read, which deploying will report.
  const auto [first, last] = watches_.equal_range(id);
  const auto known =
      std::find_if(first, last, [&](const auto& each) { return each.second.app == app; });
  if (known != last) {
    if (known->second.folder != folder && fs::exists(known->second.folder) &&
        fs::equivalent(known->second.folder, folder)) {
      return;  // A link to a folder that is watched already.
    }
    watches_.erase(known);
  }
  watches_.emplace(id, Watched{app, folder});
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(folder, gone)) {
    if (!entry.is_directory(gone)) continue;
    const bool leads_up = entry.is_symlink(gone) &&
                          is_within(fs::canonical(folder, gone), fs::canonical(entry, gone));
    if (!leads_up) watch_folder(app, entry);
  }
}

void Watcher::report_rested() {
  std::erase_if(rested_at_, [this](const auto& pending) {
    if (pending.second > Clock::now()) return false;
    changed_(pending.first);
    return true;
  });
}

}  // namespace cattery::deploy
