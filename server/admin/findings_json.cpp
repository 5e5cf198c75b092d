#include "server/admin/findings_json.h"

#include <array>

#include "server/admin/json.h"

namespace cattery::admin {
namespace {

boost::json::object finding_json(std::string_view kind, const linkage::Finding& finding) {
  return {{"kind", kind},
          {"severity", linkage::name_of(finding.severity)},
          {"message", json_text(finding.message)},
          {"fix", json_text_or_null(finding.fix)},
          {"callers", json_texts(finding.callers)},
          {"caller_source", json_text_or_null(finding.caller_source)},
          {"target_source", json_text_or_null(finding.target_source)},
          {"count", finding.count}};
}

}  // namespace

boost::json::array findings_json(const std::vector<linkage::Finding>& findings,
                                 const std::vector<std::string>& warnings) {
  boost::json::array all;
  for (const linkage::Finding& finding : findings) {
    all.push_back(finding_json(linkage::name_of(finding.kind), finding));
  }
  for (const std::string& warning : warnings) {
    all.push_back(finding_json("Deployment", {.message = warning}));
  }
  return all;
}

std::string_view name_of(deploy::Findings::State state) {
  constexpr std::array kNames{"running", "done", "abandoned", "failed"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace cattery::admin
