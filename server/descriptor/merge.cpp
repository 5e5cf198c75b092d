#include "server/descriptor/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <stdexcept>
#include <tuple>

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
    for (const Filter& filter : from.filters) add_filter(filter);
    for (const ErrorPage& page : from.error_pages) add_error_page(page);
    add_session(from.session);
    append_new(app_.listeners, from.listeners);
    if (part.rank < Rank::nearer_default || app_.welcome_files.empty()) {
      append_new(app_.welcome_files, from.welcome_files);
    }
    add_security(from);
    if (from.jsp_config) add_jsp_config(*from.jsp_config);
    for (const Reference& reference : from.references) add_reference(reference);
    for (const DataSource& source : from.data_sources) {
      claim(fmt::format("the data source {:?}", source.name),
            entry(app_.data_sources, &DataSource::name, source.name), source);
    }
    add_callbacks("<post-construct>", app_.post_constructs, from.post_constructs);
    add_callbacks("<pre-destroy>", app_.pre_destroys, from.pre_destroys);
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

  template <class Place, class Value>
  void claim(const std::string& what, Place&& merged, const Value& offered) {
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

  template <class Item>
  static void append_new(std::vector<Item>& merged, const std::vector<Item>& offered) {
    for (const Item& item : offered) {
      if (std::ranges::count(merged, item) == 0) merged.push_back(item);
    }
  }

  // The one of `all` with that key, which is added if need be.
  template <class Item, class Key>
  static Item& entry(std::vector<Item>& all, Key key, const std::string& value) {
    auto known = std::ranges::find(all, value, key);
    Item& item = known == all.end() ? all.emplace_back() : *known;
    item.*key = value;
    return item;
  }

  void add_component(const std::string& of, Component& merged, const Component& from) {
    settle("<async-supported>" + of, merged.async_supported, from.async_supported);
    settle_each("the parameter", merged.init_params, from.init_params, of);
  }

  void add_filter(const Filter& from) {
    Filter& merged = entry(app_.filters, &Filter::name, from.name);
    std::string of = fmt::format(" of the filter {:?}", from.name);
    add_component(of, merged, from);
    settle("the class" + of, merged.class_name, from.class_name);
  }

  void add_servlet(const Servlet& from) {
    const bool is_new = std::ranges::count(app_.servlets, from.name, &Servlet::name) == 0;
    Servlet& merged = entry(app_.servlets, &Servlet::name, from.name);
    if (is_new) merged.overridable = part_->rank >= Rank::nearer_default;
    std::string of = fmt::format(" of the servlet {:?}", from.name);
    add_component(of, merged, from);
    if (from.class_name || from.jsp_file) {
      claim("the class" + of, std::tie(merged.class_name, merged.jsp_file),
            std::tie(from.class_name, from.jsp_file));
    }
    settle("<run-as>" + of, merged.run_as, from.run_as);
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

  void add_security(const WebApp& from) {
    std::ranges::copy(from.security_constraints, std::back_inserter(app_.security_constraints));
    settle("<login-config>", app_.login_config, from.login_config);
    app_.deny_uncovered_http_methods |= from.deny_uncovered_http_methods;
  }

  void add_jsp_config(const JspConfig& from) {
    JspConfig& merged = app_.jsp_config ? *app_.jsp_config : app_.jsp_config.emplace();
    for (const Taglib& taglib : from.taglibs) {
      claim(fmt::format("the tag library {:?}", taglib.uri),
            entry(merged.taglibs, &Taglib::uri, taglib.uri).location, taglib.location);
    }
    std::ranges::copy(from.property_groups, std::back_inserter(merged.property_groups));
  }

  // One part defines the entry, and any may ask for it to be injected.
  void add_reference(const Reference& from) {
    const auto definition = [](auto& of) {
      return std::tie(of.kind, of.type, of.value, of.lookup_name, of.mapped_name, of.link);
    };
    Reference& merged = entry(app_.references, &Reference::name, from.name);
    claim(fmt::format("the JNDI entry {:?}", from.name), definition(merged), definition(from));
    append_new(merged.injection_targets, from.injection_targets);
  }

  // If web.xml has any callback of a kind, no other part's count.
  void add_callbacks(const std::string& kind, Params& merged, const Params& offered) {
    if (offered.empty()) return;
    if (part_->rank == Rank::web_xml) claims_[kind].owner = part_;
    if (part_->rank == Rank::web_xml || !claims_.contains(kind)) {
      settle_each(kind + " of", merged, offered);
    }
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
  if (app.welcome_files.empty()) app.welcome_files = {"index.html", "index.htm", "index.jsp"};
  return app;
}

}  // namespace cattery::descriptor
