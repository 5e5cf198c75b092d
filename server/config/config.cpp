#include "server/config/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "server/config/parsers.h"
#include "server/config/sections.h"

// A key is one line in its section, a field in config.h, and an entry in conf/cattery.yaml.
namespace cattery::config {
namespace {

using config::read_section;

void read_section(const Setting& section, Core& core) {
  section.read({
      {"java_home", core.java_home, parse::nullable(parse::path)},
      {"mode", core.mode, parse::one_of<Mode>({"mixed", "interpreter"})},
      {"options", core.options, parse::list_of(parse::jvm_option)},
      {"agents", core.agents, parse::list_of(parse::agent)},
      {"archive_after", core.archive_after, parse::nullable(parse::duration)},
  });
}

void read_section(const Setting& section, Loader& loader) {
  using delegation::Order;
  delegation::Policy& policy = loader.policy;
  std::optional<std::vector<std::string>> parent_first;
  std::optional<std::vector<std::string>> child_first;
  section.read({
      {"delegation", policy.order, parse::one_of<Order>({"child-first", "parent-first"})},
      {"parent_first", parent_first, parse::list_of(parse::package)},
      {"child_first", child_first, parse::list_of(parse::package)},
      {"hidden", policy.hidden, parse::list_of(parse::package)},
      {"shared", loader.shared, parse::list_of(parse::path)},
      {"extra", loader.extra, parse::list_of(parse::path)},
  });

  if (parent_first) policy.parent_first = *parent_first;
  if (child_first) policy.child_first = *child_first;
  // Where an app's own list contradicts the one that it inherits, its own wins.
  for (const std::string& package : std::vector(policy.parent_first)) {
    if (std::ranges::count(policy.child_first, package) == 0) continue;
    if (parent_first && child_first) {
      section.fail(fmt::format("{} is in both parent_first and child_first. Keep one.", package));
    }
    std::erase(parent_first ? policy.child_first : policy.parent_first, package);
  }
}

using Names = std::vector<std::string_view>;

void read_section(const Setting& section, Deploy& deploy, const Names& repairs) {
  const auto repair = [&](const Setting& item) {
    return std::string(repairs[item.choose(repairs)]);
  };
  section.read({
      {"strategy", deploy.strategy, parse::one_of<Strategy>({"overlap", "stop-first"})},
      {"check", deploy.check, parse::one_of<Check>({"warn", "strict", "off"})},
      {"start_timeout", deploy.start_timeout, parse::positive_duration},
      {"drain_timeout", deploy.drain_timeout, parse::duration},
      {"stop_timeout", deploy.stop_timeout, parse::positive_duration},
      {"copy_timeout", deploy.copy_timeout, parse::positive_duration},
      {"skip_repairs", deploy.skip_repairs, parse::list_of(repair)},
      {"waive", deploy.waive, parse::list_of(parse::text)},
      {"convert_javax", deploy.convert_javax,
       parse::one_of<Conversion>({"auto", "always", "never"})},
      {"development", deploy.development, parse::flag},
      {"share_jars", deploy.share_jars, parse::flag},
      {"follow_links", deploy.follow_links, parse::flag},
  });
}

void read_section(const Setting& section, Unload& unload) {
  section.read({
      {"collect_after", unload.collect_after, parse::nullable(parse::duration)},
      {"walk_heap", unload.walk_heap, parse::flag},
  });
}

void read_section(const Setting& section, Log& log) {
  const auto file_count = [](const Setting& setting) {
    const std::size_t count = parse::count(setting);
    if (count > 1000) setting.fail("at most 1000 files are kept. Raise access_size instead.");
    return count;
  };
  section.read({
      {"format", log.format, parse::one_of<LogFormat>({"text", "json"})},
      {"app_output", log.app_output, parse::flag},
      {"access", log.access, parse::flag},
      {"access_size", log.access_size, parse::large_size},
      {"access_files", log.access_files, file_count},
  });
}

void read_section(const Setting& section, Servlets& servlets) {
  section.read({
      {"default_encoding", servlets.default_encoding, parse::nullable(parse::text)},
  });
}

void read_section(const Setting& section, Limits& limits) {
  section.read({
      {"archive_size", limits.archive.bytes, parse::large_size},
      {"archive_entries", limits.archive.entries, parse::positive_count},
      {"archive_nesting", limits.archive.nesting, parse::positive_count},
      {"archive_ratio", limits.archive.ratio, parse::positive_count},
      {"parameters", limits.parameters, parse::positive_count},
      {"form_size", limits.form_size, parse::size},
      {"parts", limits.parts, parse::positive_count},
      {"part_header_size", limits.part_header_size, parse::size},
      {"sessions", limits.sessions, parse::positive_count},
  });
}

template <class Section, class... Context>
Key section_key(std::string_view name, Section& section, const Context&... context) {
  return {name, [&section, context...](const Setting& setting) {
            read_section(setting, section, context...);
          }};
}

void read_apps(const Setting& section, Config& config, const Names& repairs) {
  for (const Setting& entry : section.entries()) {
    AppSettings& app = config.apps[parse::app_name_of_key(entry)] = config.defaults;
    entry.read({
        section_key("loader", app.loader),
        section_key("deploy", app.deploy, repairs),
        section_key("servlets", app.servlets),
        section_key("limits", app.limits),
        section_key("security", app.security),
        section_key("naming", app.naming, Scope::app),
        {"source", app.source, parse::nullable(parse::path)},
        {"after", app.after, parse::list_of(parse::app_name)},
        {"parameters", app.parameters, parse::map_of(parse::text_or_empty)},
    });
  }
}

}  // namespace

const AppSettings& Config::settings_for(std::string_view app) const {
  auto found = apps.find(app);
  return found == apps.end() ? defaults : found->second;
}

Config load(const std::filesystem::path& home, const Names& repairs) {
  Config config;
  config.home = home;
  config.defaults.loader.shared = {(home / "lib").lexically_normal()};
  config.https.certificate = (home / "conf/certificate.pem").lexically_normal();
  config.https.key = (home / "conf/key.pem").lexically_normal();

  std::filesystem::path file = home / "conf/cattery.yaml";
  if (!exists(symlink_status(file))) {
    if (std::filesystem::path misnamed = home / "conf/cattery.yml"; exists(misnamed)) {
      throw std::runtime_error(misnamed.string() + ": not read. Rename it to cattery.yaml.");
    }
    return config;
  }
  Setting::parse(file, home)
      .read({
          section_key("http", config.http),
          section_key("https", config.https),
          section_key("admin", config.admin),
          section_key("core", config.core),
          section_key("loader", config.defaults.loader),
          section_key("deploy", config.defaults.deploy, repairs),
          section_key("unload", config.unload),
          section_key("log", config.log),
          section_key("sessions", config.sessions),
          section_key("servlets", config.defaults.servlets),
          section_key("limits", config.defaults.limits),
          section_key("security", config.defaults.security),
          section_key("naming", config.naming, Scope::shared),
          // After their defaults.
          {"apps", [&](const Setting& apps) { read_apps(apps, config, repairs); }},
      });
  return config;
}

}  // namespace cattery::config
