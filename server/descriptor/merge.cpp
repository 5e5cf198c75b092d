#include "server/descriptor/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace cattery::descriptor {
namespace {

class Merger {
 public:
  void add(const Part& part) {
    part_ = &part;
    const WebApp& from = part.app;
    settle("<display-name>", app_.display_name, from.display_name);
    settle("<request-character-encoding>", app_.request_encoding, from.request_encoding);
    settle("<response-character-encoding>", app_.response_encoding, from.response_encoding);
    settle_each("the context parameter", app_.context_params, from.context_params);
    settle_each("the MIME type of", app_.mime_mappings, from.mime_mappings);
    settle_each("the encoding of the locale", app_.locale_encodings, from.locale_encodings);
    for (const Servlet& servlet : from.servlets) add_servlet(servlet);
    for (const Filter& filter : from.filters) add_component("filter", app_.filters, filter);
    for (const ErrorPage& page : from.error_pages) add_error_page(page);
    add_session(from.session);
    append_new(app_.listeners, from.listeners);
    append_new(app_.welcome_files, from.welcome_files);
    append_new(app_.roles, from.roles);
    append_new(app_.warnings, from.warnings);
  }

  WebApp finish() {
    std::vector<std::string> conflicts;
    for (const auto& [what, claim] : claims_) {
      // A name is only for people to read, so the first one serves.
      if (!claim.rival || what == "<display-name>") continue;
      conflicts.push_back(
          fmt::format("{} and {} disagree on {}. Change one, or settle it in web.xml.",
                      claim.owner->origin, claim.rival->origin, what));
    }
    if (!conflicts.empty()) throw std::runtime_error(fmt::format("{}", fmt::join(conflicts, "\n")));
    return std::move(app_);
  }

 private:
  // Who set a value, and who of the same rank wants another. A later part may still overrule both.
  struct Claim {
    const Part* owner = nullptr;
    const Part* rival = nullptr;
  };

  template <class Value>
  void claim(const std::string& what, Value& merged, const Value& offered) {
    Claim& claim = claims_[what];
    if (!claim.owner || part_->rank < claim.owner->rank) {
      claim = {part_, nullptr};
      merged = offered;
    } else if (part_->rank == claim.owner->rank && merged != offered) {
      claim.rival = part_;
    }
  }

  template <class Value>
  void settle(const std::string& what, std::optional<Value>& merged,
              const std::optional<Value>& offered) {
    if (offered) claim(what, merged, offered);
  }

  void settle_each(std::string_view what, Params& merged, const Params& offered,
                   std::string_view of = "") {
    for (const auto& [key, value] : offered) {
      claim(fmt::format("{} {:?}{}", what, key, of), merged[key], value);
    }
  }

  static void append_new(std::vector<std::string>& merged,
                         const std::vector<std::string>& offered) {
    for (const std::string& item : offered) {
      if (std::ranges::count(merged, item) == 0) merged.push_back(item);
    }
  }

  template <class Kind>
  Kind& add_component(std::string_view kind, std::vector<Kind>& all, const Kind& from) {
    auto known = std::ranges::find(all, from.name, &Kind::name);
    Kind& merged = known == all.end() ? all.emplace_back() : *known;
    std::string of = fmt::format(" of the {} {:?}", kind, from.name);
    merged.name = from.name;
    settle("the class" + of, merged.class_name, from.class_name);
    settle("<async-supported>" + of, merged.async_supported, from.async_supported);
    settle_each("the parameter", merged.init_params, from.init_params, of);
    return merged;
  }

  void add_servlet(const Servlet& from) {
    Servlet& merged = add_component("servlet", app_.servlets, from);
    std::string of = fmt::format(" of the servlet {:?}", from.name);
    settle("<load-on-startup>" + of, merged.load_on_startup, from.load_on_startup);
    settle("<enabled>" + of, merged.enabled, from.enabled);
    settle("<multipart-config>" + of, merged.multipart, from.multipart);
    settle_each("the role", merged.role_refs, from.role_refs, of);
  }

  void add_error_page(const ErrorPage& from) {
    auto cause = [](const ErrorPage& page) {
      return page.error_code ? std::to_string(*page.error_code)
                             : page.exception_type.value_or("all other errors");
    };
    auto known = std::ranges::find(app_.error_pages, cause(from), cause);
    ErrorPage& merged =
        known == app_.error_pages.end() ? app_.error_pages.emplace_back(from) : *known;
    claim("the error page for " + cause(from), merged.location, from.location);
  }

  void add_session(const SessionConfig& from) {
    SessionConfig& merged = app_.session;
    settle("<session-timeout>", merged.timeout_minutes, from.timeout_minutes);
    if (!from.tracking_modes.empty()) {
      claim("<tracking-mode>", merged.tracking_modes, from.tracking_modes);
    }
    settle("the session cookie's name", merged.cookie.name, from.cookie.name);
    settle("the session cookie's domain", merged.cookie.domain, from.cookie.domain);
    settle("the session cookie's path", merged.cookie.path, from.cookie.path);
    settle("the session cookie's <http-only>", merged.cookie.http_only, from.cookie.http_only);
    settle("the session cookie's <secure>", merged.cookie.secure, from.cookie.secure);
    settle("the session cookie's <max-age>", merged.cookie.max_age, from.cookie.max_age);
    settle_each("the session cookie's attribute", merged.cookie.attributes, from.cookie.attributes);
  }

  WebApp app_;
  std::map<std::string, Claim> claims_;
  const Part* part_ = nullptr;
};

}  // namespace

WebApp merge(const std::vector<Part>& parts) {
  Merger merger;
  for (const Part& part : parts) merger.add(part);
  WebApp app = merger.finish();

  const WebApp& main = parts.front().app;
  app.major_version = main.major_version;
  app.minor_version = main.minor_version;
  app.metadata_complete = main.metadata_complete;
  app.distributable = std::ranges::all_of(
      parts, [](const Part& part) { return part.rank > Rank::fragment || part.app.distributable; });
  if (app.welcome_files.empty()) app.welcome_files = {"index.html", "index.htm"};
  return app;
}

}  // namespace cattery::descriptor
