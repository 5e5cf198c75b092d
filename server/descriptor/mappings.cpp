#include "server/descriptor/mappings.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/url/pct_string_view.hpp>
#include <map>
#include <stdexcept>

namespace cattery::descriptor {
namespace {

// Why a valid pattern matches less than it seems to, if it does.
std::string_view catch_in(std::string_view pattern) {
  if (pattern.starts_with("*.")) {
    pattern.remove_prefix(2);
    if (pattern.find('.') != std::string_view::npos) return "an extension starts at the last dot";
  } else if (pattern.ends_with("/*")) {
    pattern.remove_suffix(2);
  }
  if (pattern.find('*') == std::string_view::npos) return {};
  return "a * is a wildcard only in the forms /prefix/* and *.extension";
}

void check_pattern(const std::string& pattern, const std::string& place, WebApp& app) {
  if (!is_url_pattern(pattern)) {
    throw std::runtime_error(fmt::format(
        "{}: {:?} is not a URL pattern. The forms are /exact, /prefix/*, *.extension, / and the "
        "empty one.",
        place, pattern));
  }
  if (const std::string_view cause = catch_in(pattern); !cause.empty()) {
    app.warnings.push_back(
        fmt::format("{}: {:?} does not match what it seems to, since {}.", place, pattern, cause));
  }
}

template <class Kind>
Kind& declared(std::vector<Kind>& all, std::string_view kind, const std::string& name,
               const std::string& place) {
  auto found = std::ranges::find(all, name, &Kind::name);
  if (found != all.end()) return *found;
  throw std::runtime_error(fmt::format(
      "{0}: the mapping names the {1} {2:?}, but none has that name. Correct it, or add a <{1}>.",
      place, kind, name));
}

// Calls `use` with each part and those of its mappings that no earlier rank overrules.
template <class Mapping, class Name, class Use>
void for_each_in_force(const std::vector<Part>& parts, std::vector<Mapping> Part::* mappings,
                       Name name_of, Use use) {
  std::map<std::string, Rank> ranks;
  for (const Part& part : parts) {
    for (const Mapping& mapping : part.*mappings) {
      Rank& rank = ranks.emplace(name_of(mapping), part.rank).first->second;
      rank = std::min(rank, part.rank);
    }
  }
  for (const Part& part : parts) {
    for (const Mapping& mapping : part.*mappings) {
      if (ranks.at(name_of(mapping)) == part.rank) use(part, mapping);
    }
  }
}

bool is_from_jar(const Part& part) {
  return part.rank == Rank::fragment || part.rank == Rank::library_annotation;
}

}  // namespace

bool is_url_pattern(std::string_view pattern) {
  const auto lacks = [pattern](auto text) { return pattern.find(text) == std::string_view::npos; };
  if (!lacks('\r') || !lacks('\n')) return false;
  if (pattern.starts_with("*.")) return lacks('/');
  return pattern.empty() || (pattern.starts_with('/') && lacks("*."));
}

std::string decoded_pattern(const Element& pattern) {
  const auto encoded = boost::urls::make_pct_string_view(pattern.text);
  return encoded ? encoded->decode() : pattern.text;
}

std::vector<std::string> checked_patterns(const Element& parent, WebApp& app) {
  std::vector<std::string> patterns;
  for (const Element& element : parent.all("url-pattern")) {
    check_pattern(patterns.emplace_back(decoded_pattern(element)), element.place, app);
  }
  return patterns;
}

void map_servlets(const std::vector<Part>& parts, WebApp& app) {
  std::map<std::string, std::pair<const Part*, const DeclaredPattern*>> taken;
  auto name_of = [](const DeclaredPattern& pattern) { return pattern.servlet_name; };
  for_each_in_force(parts, &Part::patterns, name_of, [&](const Part& part, const auto& pattern) {
    const auto& [name, url, place] = pattern;
    const bool is_built_in = name == "default" || name == "jsp";
    if (is_built_in && std::ranges::count(app.servlets, name, &Servlet::name) == 0) {
      app.servlets.emplace_back().name = name;
    }
    Servlet& servlet = declared(app.servlets, "servlet", name, place);
    check_pattern(url, place, app);
    if (!servlet.enabled.value_or(true)) return;

    auto [owner, first] = taken.try_emplace(url, &part, &pattern).first->second;
    if (first == &pattern) servlet.url_patterns.push_back(url);
    if (first->servlet_name == name) return;
    if (part.rank >= Rank::tomcat_web_xml && owner != &part) return;  // It is only a default.
    std::string clash =
        fmt::format("{}: {:?} is mapped to the servlet {:?}, but {} maps it to {:?}", place, url,
                    name, first->place, first->servlet_name);
    // As on Tomcat, an app can take a pattern away from a library that it cannot edit.
    if (is_from_jar(*owner) || !is_from_jar(part)) {
      throw std::runtime_error(clash + ". Change one of the two.");
    }
    app.warnings.push_back(clash + ", which wins.");
  });
}

void map_filters(const std::vector<Part>& parts, WebApp& app) {
  auto name_of = [](const DeclaredFilterMapping& entry) { return entry.mapping.filter_name; };
  for_each_in_force(parts, &Part::filter_mappings, name_of, [&](const Part&, const auto& entry) {
    FilterMapping& mapping = app.filter_mappings.emplace_back(entry.mapping);
    declared(app.filters, "filter", mapping.filter_name, entry.place);
    for (std::string& pattern : mapping.url_patterns) {
      if (pattern == "*") pattern = "/*";  // Not in the specification, but Tomcat allows it.
      check_pattern(pattern, entry.place, app);
    }
    if (mapping.dispatchers.empty()) mapping.dispatchers = {"REQUEST"};
  });
}

}  // namespace cattery::descriptor
