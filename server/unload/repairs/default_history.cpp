#include <algorithm>
#include <mutex>

#include "server/core/loader_handle.h"
#include "server/log/log.h"
#include "server/unload/repairs/defaults.h"
#include "server/unload/repairs/jdk_state.h"
#include "server/unload/start_watch.h"

namespace cattery::unload::repairs {
namespace {

using WeakLoader = std::shared_ptr<const core::Weak<>>;

// An app that keeps replacing a default must not fill the heap.
constexpr std::size_t kMostEarlierValues = 64;

struct Noted {
  DefaultValue value;
  std::uint64_t at = 0;
  // For a plain JDK object that appeared during a start: the generations that have started since.
  // Any of them may have set the same value, or found it good enough.
  std::vector<WeakLoader> users;
  bool is_abandoned = false;  // The last of them has retired.
};

WeakLoader weakly(const Object& loader) {
  return std::make_shared<const core::Weak<>>(core::attach(), loader.get());
}

Object strongly(const WeakLoader& loader) {
  return Object::share(loader->lock(core::attach()).get());
}

// The values that each default has had, oldest first. They are held strongly, since nothing else
// may refer to a value that has been replaced.
class History {
 public:
  static History& get() {
    static auto& history = *new History;
    return history;
  }

  std::uint64_t begin_start() {
    const std::lock_guard lock(mutex_);
    ++clock_;
    for (Track& track : tracks_) note(track);
    return clock_;
  }

  void end_start(std::uint64_t began, const Object& loader) {
    const std::lock_guard lock(mutex_);
    ++clock_;
    Ownership ownership(loader);
    for (Track& track : tracks_) {
      Noted* now = note(track);
      if (!now || !track.setting->follows_starts) continue;
      const bool is_new = now->at > began && is_plain(track, now->value, ownership);
      if (is_new || !now->users.empty()) now->users.push_back(weakly(loader));
    }
  }

  void restore(Defaults group, Remains& remains) {
    const std::lock_guard lock(mutex_);
    for (Track& track : tracks_) {
      if (track.setting->group == group) restore(track, remains);
    }
  }

  void forget(Remains& remains) {
    const std::lock_guard lock(mutex_);
    std::erase_if(retired_, [&](const WeakLoader& each) {
      const Object loader = strongly(each);
      return !loader || loader == remains.loader();
    });
    retired_.push_back(weakly(remains.loader()));
    for (Track& track : tracks_) {
      leave(track, remains);
      for (Noted& noted : track.values) noted.is_abandoned = false;
    }
  }

 private:
  struct Track {
    const Default* setting;
    std::vector<Noted> values;
  };

  History() {
    for (const Default& setting : all_defaults()) tracks_.push_back({&setting, {}});
  }

  static bool is_stock(const Track& track, const DefaultValue& value) {
    return value.object && track.setting->is_stock && track.setting->is_stock(value.object);
  }

  static bool is_plain(const Track& track, const DefaultValue& value, Ownership& ownership) {
    if (!value.object) return track.setting->group == Defaults::signals;
    return !is_stock(track, value) && ownership.is_all_jdk(value.object);
  }

  static Object app_part(const Track& track, const DefaultValue& value, Ownership& ownership) {
    return is_stock(track, value) ? Object() : ownership.wrapped_in(value.object);
  }

  // The entry of the present value. Null if that is a retired generation's.
  Noted* note(Track& track) {
    const DefaultValue now = track.setting->read();
    std::vector<Noted>& values = track.values;
    if (const auto known = std::ranges::find(values, now, &Noted::value); known != values.end()) {
      std::rotate(known, known + 1, values.end());
      return &values.back();
    }
    for (const WeakLoader& each : retired_) {
      const Object loader = strongly(each);
      if (!loader) continue;
      Ownership ownership(loader);
      if (app_part(track, now, ownership)) return nullptr;
    }
    if (values.size() > kMostEarlierValues) values.erase(values.begin() + 1);
    return &values.emplace_back(Noted{now, clock_, {}, false});
  }

  // Drops the values that are the app's, and those that only the history would keep it alive by.
  static void leave(Track& track, Remains& remains) {
    if (track.values.empty()) return;
    const DefaultValue now = track.setting->read();
    for (Noted& noted : track.values) {
      const auto is_gone = [&](const WeakLoader& user) {
        return strongly(user) == remains.loader();
      };
      if (std::erase_if(noted.users, is_gone) > 0) noted.is_abandoned = noted.users.empty();
    }
    std::erase_if(track.values, [&](const Noted& noted) {
      if (noted.value == now) return !!app_part(track, now, remains);
      return noted.is_abandoned ||
             (!is_stock(track, noted.value) && remains.pinned_by(noted.value.object));
    });
  }

  static void restore(Track& track, Remains& remains) {
    const DefaultValue now = track.setting->read();
    const Object part = app_part(track, now, remains);
    leave(track, remains);
    const bool is_abandoned =
        std::erase_if(track.values, [](const Noted& noted) { return noted.is_abandoned; }) > 0;
    if (!part && !is_abandoned) return;
    track.setting->write(track.values.empty() ? DefaultValue() : track.values.back().value);
    if (part) {
      remains.report("Put back {}, which the app had replaced with {}.{}", track.setting->name,
                     name_of(part), overlap_advice(remains));
    } else {
      remains.report("Put back {}, which was replaced while an app started.", track.setting->name);
    }
  }

  std::mutex mutex_;
  std::uint64_t clock_ = 0;
  std::vector<Track> tracks_;
  std::vector<WeakLoader> retired_;
};

}  // namespace

void restore_defaults(Defaults group, Remains& remains) { History::get().restore(group, remains); }

void forget_defaults(Remains& remains) { History::get().forget(remains); }

}  // namespace cattery::unload::repairs

namespace cattery::unload {

StartWatch::StartWatch(GetLoader loader)
    : loader_(std::move(loader)), began_(repairs::History::get().begin_start()) {}

StartWatch::~StartWatch() {
  try {
    if (const auto handle = loader_(); handle && handle->loader)
      repairs::History::get().end_start(began_, Object::share(handle->loader.get()));
  } catch (const std::exception& error) {
    log::warning("The process-wide defaults could not be noted after a start: {}", error.what());
  }
}

}  // namespace cattery::unload
