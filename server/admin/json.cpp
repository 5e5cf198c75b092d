#include "server/admin/json.h"

#include <fmt/chrono.h>

#include "server/admin/findings_json.h"
#include "server/log/log.h"

namespace cattery::admin {

namespace json = boost::json;

json::string json_text(std::string_view text) { return json::string(log::valid_utf8(text)); }

json::value json_text_or_null(std::string_view text) {
  return text.empty() ? json::value() : json::value(json_text(text));
}

json::array json_texts(const std::vector<std::string>& texts) {
  json::array array;
  for (const std::string& text : texts) array.push_back(json_text(text));
  return array;
}

namespace {

json::value json_time(std::chrono::system_clock::time_point time) {
  return json_text(
      fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time))));
}

}  // namespace

json::value to_json(const deploy::AppStatus& app) {
  const deploy::Start& start = app.start;
  const auto checked = start.findings ? start.findings->view() : deploy::Findings::View();
  json::array patches;
  for (const deploy::Patched& patched : app.patches) {
    patches.push_back(
        json::object{{"class", json_text(patched.name)}, {"at", json_time(patched.at)}});
  }
  return json::object{
      {"name", json_text(app.name)},
      {"path", json_text(app.path)},
      {"state", kAppStates.at(static_cast<std::size_t>(app.state))},
      {"generation", start.generation},
      {"version", json_text_or_null(start.version)},
      {"started_at", start.generation == 0 ? json::value() : json_time(start.at)},
      {"timings", json::object{{"unpack_ms", start.unpacking.count()},
                               {"scan_ms", start.scanning.count()},
                               {"start_ms", start.starting.count()}}},
      {"converted", json_text_or_null(start.converted)},
      {"check", start.generation == 0
                    ? json::value()
                    : json::value(start.findings ? name_of(checked.state) : "off")},
      {"findings", findings_json(checked.list, start.warnings)},
      {"live_folder", json_text_or_null(start.live_folder.native())},
      {"patches", std::move(patches)},
      {"traffic", json::object{{"requests", app.traffic.requests()},
                               {"errors", app.traffic.errors},
                               {"client_errors", app.traffic.client_errors},
                               {"time_us", app.traffic.time.count() / 1000}}},
      {"last_error", json_text_or_null(app.error)},
  };
}

json::value to_json(const unload::Retired& generation) {
  json::array repairs;
  for (const unload::Mend& mend : generation.repairs) {
    repairs.push_back(json::object{{"repair", mend.repair}, {"detail", json_text(mend.detail)}});
  }
  return json::object{
      {"app", json_text(generation.app)},
      {"generation", generation.generation},
      {"version", json_text_or_null(generation.version)},
      {"started_at", generation.started_at ? json_time(*generation.started_at) : json::value()},
      {"retired_at", json_time(generation.retired_at)},
      {"state", kRetiredStates.at(static_cast<std::size_t>(generation.state))},
      {"repairs", std::move(repairs)},
      {"path", json_texts(generation.path)},
      {"why_no_path", json_text_or_null(generation.why_no_path)},
  };
}

json::value error_json(std::string_view message) {
  return json::object{{"error", json_text(message)}};
}

}  // namespace cattery::admin
