#include "server/bridge/census.h"

#include <fmt/core.h>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>
#include <map>

#include "loaders/archive/checksum.h"
#include "loaders/archive/zip.h"
#include "server/bridge/bare_loader.h"
#include "server/bridge/class_facts.h"
#include "server/core/jvm.h"
#include "server/descriptor/scan_store.h"

namespace cattery::delegation {
BOOST_DESCRIBE_ENUM(Order, child_first, parent_first)
BOOST_DESCRIBE_STRUCT(Policy, (), (order, parent_first, child_first, hidden))
}  // namespace cattery::delegation

namespace cattery::bridge {

BOOST_DESCRIBE_STRUCT(Census::Loader, (), (parent, sees_only_api, policy, locations, classes))
BOOST_DESCRIBE_STRUCT(Census, (), (system, loaders))

namespace {

class CensusTaker {
 public:
  Census take() && {
    const std::vector<Definitions> all = all_definitions();
    for (const auto& [loader, entries] : all) {
      std::vector<std::string> names;
      for (const classpath::ResourceEntry* entry : entries) {
        const archive::Zip* jar = entry->source->zip();
        // An archive has room for one class of a name, however many apps have it.
        if (!is_new(entry->path, jar ? jar->entries()[entry->position].crc : entry->size)) continue;
        names.push_back(delegation::class_of_path(entry->path));
      }
      if (names.empty()) continue;
      const int position = position_of(*loader);
      census_.loaders[position].classes = std::move(names);
    }
    for (std::string& name : system_classes(core::attach())) {
      if (is_new(name, 0)) census_.system.push_back(std::move(name));
    }
    return std::move(census_);
  }

 private:
  bool is_new(std::string_view name, std::uint64_t version) {
    return census_.marks.insert(archive::checksum(fmt::format("{} {}", name, version))).second;
  }

  int position_of(const delegation::Loader& loader) {
    if (positions_.contains(&loader)) return positions_[&loader];
    Census::Loader copy;
    copy.parent = loader.parent() ? position_of(*loader.parent()) : -1;
    copy.sees_only_api = loader.sight() == delegation::Loader::Sight::common_api;
    copy.policy = loader.policy();
    for (const auto& source : loader.index().sources())
      copy.locations.push_back(source->location());
    census_.loaders.push_back(std::move(copy));
    return positions_[&loader] = static_cast<int>(census_.loaders.size()) - 1;
  }

  Census census_;
  std::map<const delegation::Loader*, int> positions_;
};

}  // namespace

Census take_census() { return CensusTaker().take(); }

std::set<std::string> scans_in_use() {
  std::set<std::string> names;
  for (const Definitions& each : all_definitions()) {
    for (const auto& source : each.loader->index().sources()) {
      if (source->is_jar()) names.insert(descriptor::scan_file_name(*source));
    }
  }
  return names;
}

std::string to_text(const Census& census) {
  return boost::json::serialize(boost::json::value_from(census));
}

void replay_census(const std::string& text, const std::string& libjvm,
                   const std::vector<std::string>& options) {
  using Sight = delegation::Loader::Sight;
  boost::json::parse_options any_bytes;
  any_bytes.allow_invalid_utf8 = true;
  const auto census = boost::json::value_to<Census>(boost::json::parse(text, {}, any_bytes));
  core::boot(libjvm, options);
  bind_loader_natives(core::attach());
  for (const std::string& name : census.system) try_linking({}, name);

  // A class is archived only if its loader is alive at the end.
  std::vector<std::pair<std::shared_ptr<const delegation::Loader>, core::Object>> made(1);
  for (const Census::Loader& each : census.loaders) {
    const auto [parent, parent_shell] = made.at(each.parent + 1);
    const auto loader = std::make_shared<const delegation::Loader>(
        classpath::ClassPathIndex::of_locations({each.locations.begin(), each.locations.end()},
                                                runtime_java_version()),
        each.policy, parent, each.sees_only_api ? Sight::common_api : Sight::everything);
    made.emplace_back(loader, bare_shell(*loader, parent_shell, Side::server));
    for (const std::string& name : each.classes) try_linking(made.back().second, name);
  }
  core::Object::class_named("cattery.loader.Rehearsal").call_static("run", "()V");
  core::Object::class_named("java.lang.System").call_static("exit", "(I)V", 0);
  std::abort();
}

}  // namespace cattery::bridge
