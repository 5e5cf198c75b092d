#include "server/admin/manager_commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/url/pct_string_view.hpp>
#include <map>
#include <ranges>

#include "server/admin/upload.h"
#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/http/syntax.h"
#include "server/log/log.h"

namespace cattery::admin {
namespace {

using deploy::path_of_app;
using deploy::with_version;
using Parameters = std::map<std::string, std::string>;

Parameters parameters_in(std::string_view query) {
  Parameters parameters;
  for (http::syntax::take_until(query, '?'); !query.empty();) {
    std::string_view value = http::syntax::take_until(query, '&');
    const std::string name(http::syntax::take_until(value, '='));
    const auto encoded = boost::urls::make_pct_string_view(value);
    if (!encoded) throw std::runtime_error(fmt::format("The parameter {} has a stray %.", name));
    parameters.emplace(name, encoded->decode(boost::urls::encoding_opts(true)));
  }
  return parameters;
}

// The one that serves, or last did. After a failure or a rollback that is not the latest.
std::string active_version(const deploy::App& app) {
  const std::vector<std::string> versions = app.versions();
  const std::optional<deploy::AppStatus> status = app.status();
  const bool has_run = status && status->start.generation != 0;
  return has_run && !versions.front().empty() ? status->start.version : versions.front();
}

bridge::SessionCensus sessions_of(const deploy::App& app) try {
  return app.hosted()->count_sessions();
} catch (const deploy::Failure&) {
  return {};
}

class ManagerCall {
 public:
  ManagerCall(http::Exchange& exchange, deploy::Services& services, deploy::Deployer& deployer)
      : exchange_(exchange),
        services_(services),
        deployer_(deployer),
        parameters_(parameters_in(exchange.request().target.query)) {}

  std::string deploy() {
    for (const char* absent : {"config", "tag"}) {
      if (get(absent).empty()) continue;
      throw std::runtime_error(
          fmt::format("Cattery has no parameter {}. See docs/manager.md.", absent));
    }
    const bool is_upload = exchange_.request().method == "PUT";
    const std::filesystem::path local = is_upload ? "" : local_war();
    const deploy::VersionedName name = is_upload || parameters_.contains("path")
                                           ? named()
                                           : deploy::VersionedName(local.stem().native());
    const std::string full_name = with_version(name.app, name.version);
    deploy::App& app = deployer_.app(full_name);
    if (get("update") != "true" && app.status() &&
        std::ranges::count(app.versions(), name.version) > 0) {
      throw std::runtime_error(fmt::format("Application already exists at path [{}]", shown(name)));
    }
    const std::string file = full_name + ".war";
    const Upload upload = is_upload
                              ? Upload(exchange_, services_.home.uploads(), file,
                                       services_.config.settings_for(name.app).limits.archive.bytes)
                              : Upload(local, services_.home.uploads(), file);
    app.deploy(upload.file());
    return done("Deployed", name);
  }

  std::string undeploy() {
    const deploy::VersionedName name = named();
    deploy::App& app = deployed(name);
    if (std::ranges::count(app.versions(), name.version) == 0) throw unknown(name);
    app.undeploy_version(name.version);
    return done("Undeployed", name);
  }

  std::string reload() { return change(&deploy::App::reload, "Reloaded"); }
  std::string start() { return change(&deploy::App::start, "Started"); }

  // Scripts stop an old version before they undeploy it.
  std::string stop() {
    const deploy::VersionedName name = named();
    deploy::App& app = deployed(name);
    if (name.version == active_version(app)) {
      app.stop();
    } else if (std::ranges::count(app.versions(), name.version) == 0) {
      throw unknown(name);
    }
    return done("Stopped", name);
  }

  std::string list() {
    std::string text = "OK - Listed applications for virtual host [localhost]\n";
    for (const deploy::AppStatus& status : deployer_.list()) {
      const deploy::App& app = deployer_.app(status.name);
      const std::string active = active_version(app);
      text += fmt::format("{}:{}:{}:{}\n", status.path,
                          status.state == deploy::AppState::serving ? "running" : "stopped",
                          sessions_of(app).total(), with_version(status.name, active));
      for (const std::string& version : app.versions()) {
        if (version != active)
          text += fmt::format("{}:stopped:0:{}\n", status.path, with_version(status.name, version));
      }
    }
    return text;
  }

  std::string sessions() {
    const deploy::VersionedName name = named();
    const bridge::SessionCensus census = current(name).hosted()->count_sessions();
    std::string text = fmt::format(
        "OK - Session information for application at context path [{}]\n"
        "Default maximum session inactive interval is [{}] minutes\n",
        shown(name), census.timeout_minutes);
    for (const auto& [minutes, count] : census.by_idle_minutes) {
      text += fmt::format("Inactive for [{}<{}] minutes: [{}] sessions\n",
                          minutes == 0 ? "" : fmt::format("{} - ", minutes), minutes + 1, count);
    }
    return text;
  }

  std::string server_info() {
    std::string text = "OK - Server info\nTomcat Version: [Cattery/" CATTERY_VERSION "]\n";
    for (const auto& [label, property] : {std::pair{"OS Name", "os.name"},
                                          {"OS Version", "os.version"},
                                          {"OS Architecture", "os.arch"},
                                          {"JVM Version", "java.runtime.version"},
                                          {"JVM Vendor", "java.vm.vendor"}}) {
      text += fmt::format("{}: [{}]\n", label,
                          log::printable(services_.host.system_property(property), " "));
    }
    return text;
  }

  std::string find_leaks() {
    std::string paths;
    for (const unload::Retired& generation : services_.reaper.collect()) {
      if (generation.state == unload::State::leaked) paths += path_of_app(generation.app) + "\n";
    }
    if (get("statusLine") != "true") return paths;
    if (!paths.empty())
      return "OK - Found potential memory leaks in the following applications:\n" + paths;
    return "OK - No memory leaks found\n";
  }

 private:
  std::string get(const std::string& name) const {
    const auto found = parameters_.find(name);
    return found == parameters_.end() ? "" : found->second;
  }

  deploy::VersionedName named() const {
    const std::string path = get("path");
    if (!parameters_.contains("path") || !(path.empty() || path.starts_with('/'))) {
      throw std::runtime_error(fmt::format("Invalid context path [{}] was specified", path));
    }
    deploy::VersionedName name(path.substr(path.empty() ? 0 : 1));
    if (name.app.ends_with('/')) name.app.pop_back();
    name.app = name.app.empty() ? "ROOT" : boost::replace_all_copy(name.app, "/", "#");
    if (!get("version").empty()) name.version = get("version");
    deploy::check_app_name(name.app);
    if (!deploy::VersionedName(name.app).version.empty()) {
      throw std::runtime_error(fmt::format("Invalid context path [{}] was specified", path));
    }
    return name;
  }

  std::filesystem::path local_war() const {
    const std::string url = get("war");
    const std::filesystem::path file = url.substr(url.starts_with("file:") ? 5 : 0);
    if (file.is_absolute() && std::filesystem::is_regular_file(file)) return file;
    throw std::runtime_error(
        "PUT the WAR, or give the full path of one on the server, as in war=file:/srv/shop.war.");
  }

  static std::string shown(const deploy::VersionedName& name) {
    return with_version(path_of_app(name.app), name.version);
  }

  static std::string done(std::string_view verb, const deploy::VersionedName& name) {
    return fmt::format("OK - {} application at context path [{}]\n", verb, shown(name));
  }

  static std::runtime_error unknown(const deploy::VersionedName& name) {
    return std::runtime_error(fmt::format("No context exists named [{}]", shown(name)));
  }

  deploy::App& deployed(const deploy::VersionedName& name) const try {
    return deployer_.deployed(name.app);
  } catch (const deploy::Failure&) {
    throw unknown(name);
  }

  // Only one version runs, so a call for another must not touch it.
  deploy::App& current(const deploy::VersionedName& name) const {
    deploy::App& app = deployed(name);
    if (!name.version.empty() && name.version != active_version(app)) throw unknown(name);
    return app;
  }

  std::string change(void (deploy::App::*call)(), std::string_view verb) {
    const deploy::VersionedName name = named();
    (current(name).*call)();
    return done(verb, name);
  }

  http::Exchange& exchange_;
  deploy::Services& services_;
  deploy::Deployer& deployer_;
  const Parameters parameters_;
};

}  // namespace

std::string run_manager_command(const std::string& command, http::Exchange& exchange,
                                deploy::Services& services, deploy::Deployer& deployer) {
  static const std::map<std::string, std::string (ManagerCall::*)()> commands{
      {"/deploy", &ManagerCall::deploy},
      {"/findleaks", &ManagerCall::find_leaks},
      {"/list", &ManagerCall::list},
      {"/reload", &ManagerCall::reload},
      {"/serverinfo", &ManagerCall::server_info},
      {"/sessions", &ManagerCall::sessions},
      {"/start", &ManagerCall::start},
      {"/stop", &ManagerCall::stop},
      {"/undeploy", &ManagerCall::undeploy}};
  const auto found = commands.find(command);
  if (found == commands.end() || (exchange.request().method == "PUT" && command != "/deploy")) {
    throw std::runtime_error(
        fmt::format("Unknown command [{}]. GET one of {}, or PUT a WAR to /deploy.", command,
                    fmt::join(std::views::keys(commands), ", ")));
  }
  return (ManagerCall(exchange, services, deployer).*found->second)();
}

}  // namespace cattery::admin
