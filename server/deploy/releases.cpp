#include "server/deploy/releases.h"

#include <fmt/core.h>

#include <boost/describe/class.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>

#include "server/deploy/files.h"

namespace cattery::deploy {

BOOST_DESCRIBE_STRUCT(Releases::Record, (), (current, previous, source, hung))

Releases::Releases(fs::path folder) : folder_(std::move(folder)) {
  const fs::path file = folder_ / "releases.json";
  if (const std::optional<std::string> text = read_text(file)) {
    try {
      record_ = boost::json::value_to<Record>(boost::json::parse(*text));
    } catch (const std::exception&) {
      throw std::runtime_error(
          fmt::format("{} is damaged. Move {} away to start afresh from webapps/.", file.string(),
                      folder_.string()));
    }
  }
  remove_unnamed();
}

void Releases::save(const Record& record) {
  fs::create_directories(folder_);
  if (record.current != record_.current && record.current != record_.previous) {
    sync_tree(path_of(record.current));
  }
  replace_with_text(folder_ / "releases.json",
                    boost::json::serialize(boost::json::value_from(record)) + "\n");
  record_ = record;
  remove_unnamed();
}

int Releases::add(const fs::path& original) {
  const int release = std::max(record_.current, record_.previous) + 1;
  remove_unnamed();
  fs::create_directories(folder_of(release));
  copy_tree(original, folder_of(release) / original.filename());
  return release;
}

void Releases::remove_unnamed() {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_ / "releases", absent)) {
    if (entry != folder_of(record_.current) && entry != folder_of(record_.previous)) {
      discard_tree(entry);
    }
  }
}

fs::path Releases::path_of(int release) const {
  std::error_code absent;
  const fs::directory_iterator only(folder_of(release), absent);
  if (only == fs::directory_iterator()) {
    throw std::runtime_error(fmt::format("The kept release {} is gone. Deploy the app again.",
                                         folder_of(release).string()));
  }
  return only->path();
}

fs::path Releases::folder_of(int release) const {
  return folder_ / "releases" / std::to_string(release);
}

}  // namespace cattery::deploy
