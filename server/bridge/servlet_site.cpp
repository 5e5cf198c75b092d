#include "server/bridge/servlet_site.h"

#include <utility>

#include "server/descriptor/web_app.h"

namespace cattery::bridge {

using mapping::Match;

ServletSite::ServletSite(const AppPlan& plan)
    : files_(
          mapping::WebRoot(plan.live_folder.empty() ? plan.root : plan.live_folder, plan.resources),
          plan.context_path, plan.model->mime_mappings),
      welcome_files_(plan.model->welcome_files),
      has_error_pages_(!plan.model->error_pages.empty()) {}

void ServletSite::set_mappings(mapping::Mappings mappings, bool has_request_listeners) {
  mappings.welcome_files = welcome_files_;
  mapper_.emplace(std::move(mappings), files_.root());
  has_request_listeners_ = has_request_listeners;
}

void ServletSite::set_constraints(const std::vector<std::string>& patterns,
                                  std::vector<bool> free) {
  // Section 13.8.3 picks a constraint as chapter 12 picks a servlet.
  mapping::Mappings mappings;
  for (const std::string& pattern : patterns) mappings.servlets.push_back({pattern, 0});
  constraints_.emplace(std::move(mappings), files_.root());
  constraint_is_free_ = std::move(free);
}

int ServletSite::constraint_at(std::string_view path) const {
  // A servlet at "/*" gets the root without its slash too.
  if (path.empty()) path = "/";
  return constraints_.value().match(path, mapping::Dispatcher::forward).pattern;
}

bool ServletSite::is_guarded(std::string_view method, std::string_view path,
                             std::string_view welcome) const {
  if (!constraints_) return false;
  const auto is_free = [this](std::string_view each) {
    const int best = constraint_at(each);
    return best < 0 || constraint_is_free_[best];
  };
  // Other methods may have rules of their own, and a login form is posted to a path with no file.
  return (method != "GET" && method != "HEAD") || !is_free(path) ||
         (!welcome.empty() && !is_free(std::string(path).append(welcome)));
}

Match ServletSite::match(std::string_view path, mapping::Dispatcher dispatcher) const {
  Match match = mapper().match(path, dispatcher);
  // A servlet at "/" counts on the container to take JSP pages, and may send any other file as it
  // is.
  if (match.kind == mapping::MatchKind::default_servlet && match.servlet != kFileServlet) {
    const std::string file = std::string(path).append(match.welcome);
    if (mapping::is_page_source(file) && files_.root().find(file)) match.servlet = kFileServlet;
  }
  return match;
}

std::optional<mapping::StaticAnswer> ServletSite::answer_alone(const http::Request& request,
                                                               std::string_view path,
                                                               const Match& match) const {
  if (match.outcome == Match::Outcome::add_slash) return files_.answer(request, path);
  if (has_request_listeners_) return std::nullopt;
  // No servlet or filter need be mapped where a WebSocket endpoint is.
  if (http::equals_ignoring_case(request.fields.find("Upgrade").value_or(""), "websocket")) {
    return std::nullopt;
  }

  mapping::StaticAnswer answer;
  if (match.outcome == Match::Outcome::hidden) {
    answer.head.status = 404;
  } else if (match.servlet == kFileServlet && match.filters.empty() &&
             !is_guarded(request.method, path, match.welcome)) {
    answer = files_.answer(request, std::string(path).append(match.welcome));
  } else {
    return std::nullopt;
  }
  if (answer.is_error() && has_error_pages_) return std::nullopt;
  return answer;
}

HandleTable<ServletSite>& servlet_sites() {
  // Never destroyed: the JVM's threads run on while the process exits.
  static auto* const table = new HandleTable<ServletSite>;
  return *table;
}

void pack_route(Packer& packer, std::string_view path, const Match& match) {
  std::string with_welcome;
  if (!match.welcome.empty()) path = with_welcome.append(path).append(match.welcome);
  const bool hidden = match.outcome == Match::Outcome::hidden;
  const std::size_t split = hidden ? path.size() : match.servlet_path_size;
  packer.flag(hidden)
      .int32(match.servlet)
      .int32(static_cast<std::int32_t>(match.kind))
      .int32(match.pattern)
      .text(path.substr(0, split))
      .text(path.substr(split));
  pack_filters(packer, match.filters);
}

void pack_filters(Packer& packer, const std::vector<int>& filters) {
  packer.int32(static_cast<std::int32_t>(filters.size()));
  for (const int filter : filters) packer.int32(filter);
}

}  // namespace cattery::bridge
