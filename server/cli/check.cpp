#include "server/cli/check.h"

#include <fmt/core.h>

#include "loaders/classpath/cores.h"
#include "loaders/linkage/check.h"
#include "server/admin/findings_json.h"
#include "server/admin/json.h"
#include "server/bridge/idle_host.h"
#include "server/bridge/verifier.h"
#include "server/cli/process.h"
#include "server/cli/scratch.h"
#include "server/deploy/app_name.h"
#include "server/deploy/files.h"
#include "server/deploy/layout.h"
#include "server/deploy/link_subject.h"
#include "server/deploy/staging.h"
#include "server/log/log.h"

namespace cattery::cli {
namespace {

namespace fs = std::filesystem;

// A link's own name counts, as in webapps/.
std::string name_of_app(const fs::path& app) {
  const fs::path entry = (fs::absolute(app).lexically_normal() / "").parent_path().filename();
  return deploy::app_name_of(entry.string(), fs::is_directory(app)).value_or(entry.stem());
}

void require_inputs(const CheckRequest& request) {
  if (!fs::is_directory(request.home)) {
    throw std::runtime_error(
        fmt::format("{} is no folder. Give --home the server's home.", request.home.string()));
  }
  if (!fs::exists(request.app)) {
    throw std::runtime_error(
        fmt::format("{} does not exist. Name a WAR, or an app's folder.", request.app.string()));
  }
}

std::string counted(const boost::json::value& number, std::string_view one, std::string_view many) {
  const auto count = number.to_number<std::size_t>();
  return fmt::format("{} {}", count == 0 ? "no" : std::to_string(count), count == 1 ? one : many);
}

std::string line_of(const boost::json::value& text) {
  return log::printable(text.as_string(), "\n  ");
}

}  // namespace

boost::json::value check(const CheckRequest& request) {
  require_inputs(request);
  const deploy::Home home{(fs::canonical(request.home) / "").parent_path()};
  bridge::AppPlan plan;
  plan.name =
      request.name.empty() ? name_of_app(request.app) : deploy::VersionedName(request.name).app;
  const deploy::Setup setup = deploy::read_setup(home, plan.name);

  const Scratch scratch;
  bridge::IdleHost host(deploy::read_config(home), own_jars());
  plan.root = scratch.path() / "root";
  deploy::check_links(request.app, setup.settings.deploy);
  deploy::unpack(request.app, plan.root, setup.settings.limits.archive, nullptr);
  const deploy::Stage stage{home, scratch.path() / "converted", host.jdk().feature_version(),
                            host.surroundings(setup.settings.loader)};
  deploy::Start staged;
  for (const fs::path& location : setup.settings.loader.shared) {
    if (location == home.root / "lib" || fs::exists(location)) continue;
    staged.warnings.push_back(
        fmt::format("loader.shared names {}, which does not exist. Create it, or correct the name.",
                    location.string()));
  }
  deploy::read_app(stage, setup, plan, staged);

  const deploy::LinkSubject subject(plan, stage.surroundings.parents);
  const delegation::Loader loader = subject.loader();
  linkage::Report report =
      linkage::check(loader, host.jdk(), {subject.named_classes, classpath::usable_cores()});
  if (request.verify) bridge::verify(loader, subject.named_classes, report);

  return {{"name", admin::json_text(plan.name)},
          {"java", stage.java_version},
          {"converted", admin::json_text_or_null(staged.converted)},
          {"verified", request.verify},
          {"classes", report.classes},
          {"absent_optional", report.absent_optional},
          {"errors", report.count(linkage::Severity::error)},
          {"warnings", report.count(linkage::Severity::warning) + staged.warnings.size()},
          {"findings", admin::findings_json(report.findings, staged.warnings)}};
}

std::string show_findings(const boost::json::value& findings) {
  std::string text;
  for (const boost::json::value& finding : findings.as_array()) {
    text += fmt::format("{}: {}: {}\n", line_of(finding.at("severity")),
                        line_of(finding.at("kind")), line_of(finding.at("message")));
    if (!finding.at("fix").is_null()) text += fmt::format("  {}\n", line_of(finding.at("fix")));
  }
  return text;
}

std::string show_check(const boost::json::value& result) {
  std::string text = show_findings(result.at("findings"));
  if (!text.empty()) text += "\n";
  text += fmt::format("{}: {} and {} in {}{}, on JDK {}.\n", line_of(result.at("name")),
                      counted(result.at("errors"), "error", "errors"),
                      counted(result.at("warnings"), "warning", "warnings"),
                      counted(result.at("classes"), "class", "classes"),
                      result.at("verified").as_bool() ? ", verified" : "",
                      result.at("java").to_number<int>());
  if (result.at("classes") == 0) {
    text += "Only WEB-INF/classes and the jars in WEB-INF/lib hold an app's classes.\n";
  }
  if (!result.at("converted").is_null()) text += "It was converted from javax.servlet first.\n";
  if (result.at("absent_optional") != 0) {
    text += fmt::format("Its libraries refer to {}, taken to be optional.\n",
                        counted(result.at("absent_optional"), "absent class", "absent classes"));
  }
  return text;
}

}  // namespace cattery::cli
