#include "server/deploy/releases.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/describe/class.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>

#include "server/deploy/app_name.h"
#include "server/deploy/files.h"
#include "server/log/log.h"

namespace cattery::deploy {

BOOST_DESCRIBE_STRUCT(Releases::Record, (), (current, previous, source, origin, begun, hung))

namespace {

constexpr const char* kRecordFile = "releases.json";

Releases::Record parse_record(const std::string& text) {
  boost::json::value json = boost::json::parse(text);
  boost::json::object& keys = json.as_object();
  // These two are optional.
  keys.emplace("begun", "");
  keys.emplace("origin", std::max(keys.at("current").as_int64(), keys.at("previous").as_int64()));
  return boost::json::value_to<Releases::Record>(json);
}

bool is_same_release(const fs::path& a, const fs::path& b) {
  return version_of(a) == version_of(b) && same_content(a, b);
}

}  // namespace

Releases::Releases(fs::path folder) : folder_(std::move(folder)) {
  if (const std::optional<std::string> text = read_text(folder_ / kRecordFile)) {
    try {
      record_ = saved_ = parse_record(*text);
    } catch (const std::exception&) {
      throw std::runtime_error(
          fmt::format("{} is damaged. Move {} away to start afresh from webapps/.",
                      (folder_ / kRecordFile).string(), folder_.string()));
    }
  }
  remove_unnamed();
  if (!has(record_.previous)) record_.previous = 0;
  if (!has(record_.current)) record_ = {.current = record_.previous};
}

// Without the record, whatever a crash leaves of the releases counts for nothing.
void Releases::discard(const fs::path& folder) {
  if (fs::is_directory(folder)) discard_tree(folder / kRecordFile);
  discard_tree(folder);
}

fs::path Releases::path_of(int release) const {
  if (has(release)) return fs::directory_iterator(folder_of(release))->path();
  throw std::runtime_error(fmt::format("The kept release {} is gone. Deploy the app again.",
                                       folder_of(release).string()));
}

int Releases::keep(const fs::path& original, const FileCopier& copy) {
  if (has(record_.current) && is_same_release(original, path_of(record_.current))) {
    return record_.current;
  }
  const int release =
      std::max({record_.current, record_.previous, saved_.current, saved_.previous}) + 1;
  remove_unnamed();
  fs::create_directories(folder_of(release));
  copy_tree(original, folder_of(release) / original.filename(), copy);
  sync_tree(path_of(release), folder_.parent_path());
  return release;
}

void Releases::remove_unnamed() {
  const std::array named{folder_of(record_.current), folder_of(record_.previous),
                         folder_of(saved_.current), folder_of(saved_.previous)};
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_ / "releases", absent)) {
    if (std::ranges::count(named, entry.path()) == 0) discard_tree(entry);
  }
}

void Releases::adopt(int release, const std::string& stamp) {
  save_if_possible({.current = release,
                    .previous = release == record_.current ? record_.previous : record_.current,
                    .source = stamp,
                    .origin = release});
}

void Releases::recognise(const Source& source) {
  if (source.stamp == record_.source || !has(record_.origin)) return;
  if (!is_same_release(source.path, path_of(record_.origin))) return;
  Record record = record_;
  record.source = source.stamp;
  save_if_possible(record);
}

void Releases::note_start(const std::string& begun, const std::string& hung) {
  // With no release to fall back on, the next start has only the entry to try anyway.
  if (record_.current == 0) return;
  Record record = record_;
  record.begun = begun;
  record.hung = hung;
  save_if_possible(record);
}

void Releases::roll_back(const std::string& source) {
  Record record = record_;
  std::swap(record.current, record.previous);
  record.source = source;
  save(record);
}

void Releases::save(const Record& record) {
  if (record != saved_) {
    replace_with_text(folder_ / kRecordFile,
                      boost::json::serialize(boost::json::value_from(record)) + "\n");
  }
  record_ = saved_ = record;
  remove_unnamed();
}

void Releases::save_if_possible(const Record& record) {
  try {
    save(record);
  } catch (const std::runtime_error& error) {
    log::warning("{}. The next start goes by webapps/ instead.", error.what());
    record_ = record;
  }
}

bool Releases::has(int release) const {
  std::error_code error;
  const bool is_empty = fs::is_empty(folder_of(release), error);
  if (!error || error == std::errc::no_such_file_or_directory) return !error && !is_empty;
  throw std::system_error(error, fmt::format("{} cannot be read", folder_of(release).string()));
}

fs::path Releases::folder_of(int release) const {
  return folder_ / "releases" / std::to_string(release);
}

}  // namespace cattery::deploy
