#include "server/deploy/places.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "server/deploy/app_name.h"
#include "server/deploy/files.h"
#include "server/deploy/setup.h"
#include "server/deploy/source.h"

namespace cattery::deploy {
namespace {

fs::path without_closing_slash(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

// As it is written, or once its links are followed.
bool lies_in(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  const fs::path real_folder = fs::weakly_canonical(folder, error);
  return is_within(path, folder) || (!real_folder.empty() && is_within(real, real_folder));
}

}  // namespace

Places::Places(Home home, config::Config config, descriptor::PropertyLookup property)
    : home_(std::move(home)), property_(std::move(property)), config_(std::move(config)) {}

std::map<std::string, Place> Places::list() {
  std::map<std::string, std::vector<fs::path>> entries = list_sources(home_.webapps());
  const std::lock_guard lock(mutex_);
  refresh_config();
  for (const auto& [app, settings] : config_.apps) {
    if (settings.source) entries.try_emplace(app);
  }
  if (fs::is_directory(home_.contexts())) {
    for (const fs::path& file : fs::directory_iterator(home_.contexts())) {
      if (file.extension() != ".xml" || file.filename().native().starts_with('.')) continue;
      entries.try_emplace(VersionedName(file.stem().native()).app);
    }
  }
  std::erase_if(doc_bases_, [&](const auto& known) { return !entries.contains(known.first); });
  std::map<std::string, Place> places;
  for (const auto& [app, in_webapps] : entries) places[app] = locate(app, in_webapps);
  return places;
}

Place Places::of(const std::string& app) {
  const std::vector<fs::path> in_webapps = list_sources(home_.webapps(), app)[app];
  std::error_code unreadable;
  const bool has_context = fs::exists(fs::symlink_status(home_.context_file(app), unreadable));
  const std::lock_guard lock(mutex_);
  refresh_config();
  const bool is_known = !in_webapps.empty() || has_context || config_.settings_for(app).source;
  if (is_known) return locate(app, in_webapps);
  Place nowhere;
  for (const fs::path& file : fs::directory_iterator(home_.contexts(), unreadable)) {
    if (file.extension() != ".xml" || !file.filename().native().starts_with(app + "##")) continue;
    nowhere.notes.push_back(
        fmt::format("{} is not read. Rename it to {}.xml.", file.string(), app));
  }
  return nowhere;
}

Place Places::settled(const std::string& app) {
  Place place = of(app);
  if (place.has_app()) return place;
  std::chrono::milliseconds left{};
  for (const fs::path& path :
       {home_.webapps(), home_.conf(), home_.config_file(), home_.contexts()}) {
    left = std::max(left, left_since_change(path, kRestOfFolder));
  }
  std::this_thread::sleep_for(place.named_by.empty() ? left : kRestOfFolder);
  return of(app);
}

std::string Places::context_stamp(const std::string& app) const {
  std::error_code unreadable;
  const fs::path file = home_.context_file(app);
  return shallow_stamp(file) + (fs::is_symlink(file, unreadable) ? "@" : "");
}

config::Config Places::config() {
  const std::lock_guard lock(mutex_);
  refresh_config();
  return config_;
}

void Places::refresh_config() {
  const std::string stamp = shallow_stamp(home_.config_file());
  if (std::exchange(config_stamp_, stamp) == stamp) return;
  try {
    config_ = read_config(home_);
  } catch (const std::runtime_error&) {
    return;  // The next deploy or reload fails with that reason.
  }
}

const Places::DocBase& Places::doc_base(const std::string& app) {
  const std::string stamp = context_stamp(app);
  DocBase& known = doc_bases_[app];
  if (known.stamp == stamp) return known;
  known = {stamp, {}, {}};
  try {
    const auto file = read_context_file(home_, app);
    const std::string given = file ? descriptor::doc_base_of(*file, property_) : "";
    if (!given.empty()) known.path = without_closing_slash(home_.webapps() / given);
  } catch (const std::runtime_error& error) {
    known.problem = error.what();
  }
  return known;
}

Place Places::locate(const std::string& app, const std::vector<fs::path>& in_webapps) {
  Place place;
  const DocBase& base = doc_base(app);
  const std::string doc_base_setting = fmt::format(
      "the docBase of {}", home_.context_file(app).lexically_relative(home_.root).string());
  if (const auto& source = config_.settings_for(app).source) {
    place.named_by = fmt::format("apps.{}.source", app);
    look_outside(without_closing_slash(*source), place);
    if (!base.path.empty()) {
      place.notes.push_back(fmt::format("{} wins over {}.", place.named_by, doc_base_setting));
    }
  } else if (!base.path.empty() && !lies_in(base.path, home_.webapps())) {
    place.named_by = doc_base_setting;
    look_outside(base.path, place);
  } else {
    if (!in_webapps.empty()) place.entry = in_webapps.front();
    if (!base.path.empty() && base.path.stem() != app && base.path != place.entry) {
      place.notes.push_back(fmt::format(
          "Inside webapps/ an entry's name decides its app, so {} is ignored.", doc_base_setting));
    }
  }
  if (place.problem.empty()) place.problem = base.problem;
  const std::string version = version_of(place.entry);
  // Under a misspelt name, its valves would guard nothing.
  if (!place.has_app() && place.named_by.empty()) {
    place.notes.push_back(fmt::format("{} has no effect until there is an app named {}.",
                                      home_.context_file(app).string(), app));
  }
  for (const fs::path& other : in_webapps) {
    if (other == place.entry || (place.named_by.empty() && version_of(other) != version)) continue;
    place.notes.push_back(fmt::format("{} is ignored, since {}.", other.string(),
                                      place.named_by.empty()
                                          ? label_of(place.entry) + " is beside it"
                                          : place.named_by + " names the app's files"));
  }
  return place;
}

void Places::look_outside(const fs::path& source, Place& place) const {
  std::error_code error;
  const fs::file_status status = fs::status(source, error);
  const auto about = [&](std::string_view fault) {
    return fmt::format("{}, which {} names, {}", source.string(), place.named_by, fault);
  };
  if (lies_in(source, home_.webapps()) || lies_in(source, home_.work()) ||
      lies_in(home_.work(), source)) {
    place.problem = about("overlaps webapps/ or work/, where the server deletes files. Move it.");
  } else if (fs::is_directory(status) || fs::is_regular_file(status)) {
    place.entry = source;
  } else if (status.type() == fs::file_type::not_found) {
    place.notes.push_back(about("does not exist. The app is deployed when it does."));
  } else {
    place.problem = about("is not a WAR or a folder that can be read.");
  }
}

}  // namespace cattery::deploy
