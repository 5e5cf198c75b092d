#include "server/mapping/mapper.h"

#include <algorithm>
#include <utility>

namespace cattery::mapping {
namespace {

std::optional<std::string_view> extension_of(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  if (dot == std::string_view::npos || path[dot] != '.') return std::nullopt;
  return path.substr(dot + 1);
}

// Each filter pattern is tried alone, so "/" is no catch-all: it matches only itself.
bool filter_pattern_matches(std::string_view pattern, std::string_view path) {
  if (pattern.ends_with("/*")) {
    pattern.remove_suffix(2);
    return path.starts_with(pattern) &&
           (path.size() == pattern.size() || path[pattern.size()] == '/');
  }
  if (pattern.starts_with("*.")) return extension_of(path) == pattern.substr(2);
  return pattern == "*" || path == (pattern.empty() ? "/" : pattern);
}

void add_once(std::vector<int>& chain, int filter) {
  if (std::ranges::find(chain, filter) == chain.end()) chain.push_back(filter);
}

Match other_outcome(Match::Outcome outcome) {
  Match match;
  match.outcome = outcome;
  return match;
}

}  // namespace

Mapper::Mapper(Mappings mappings, WebRoot root)
    : mappings_(std::move(mappings)), root_(std::move(root)) {
  for (int i = 0; std::cmp_less(i, mappings_.servlets.size()); ++i) {
    const std::string& pattern = mappings_.servlets[i].pattern;
    if (pattern.empty()) {
      context_root_ = i;
    } else if (pattern == "/") {
      default_ = i;
    } else if (pattern.ends_with("/*")) {
      prefixes_.emplace(pattern.substr(0, pattern.size() - 2), i);
      longest_prefix_ = std::max(longest_prefix_, pattern.size() - 2);
    } else if (pattern.starts_with("*.")) {
      extensions_.emplace(pattern.substr(2), i);
    } else {
      exact_.emplace(pattern, i);
    }
  }
  // Apps write "/index.html" and "./index.html" too. The result has to be canonical, or it could
  // name a file by a path that its filters do not match.
  for (std::string& file : mappings_.welcome_files) {
    file = std::filesystem::path(file).relative_path().lexically_normal();
  }
  std::erase_if(mappings_.welcome_files, [](const std::string& file) {
    return file.empty() || file == "." || file == ".." || file.starts_with("../");
  });
}

Match Mapper::match(std::string_view path, Dispatcher dispatcher) const {
  Match match = find_servlet(path, dispatcher);
  if (match.outcome != Match::Outcome::servlet) return match;

  const std::string_view asked = path;
  std::string with_welcome;
  if (!match.welcome.empty()) path = with_welcome.append(path).append(match.welcome);
  // Apps that keep their pages in WEB-INF name one as the welcome file, and Tomcat runs it.
  const bool is_page = match.servlet == mappings_.page_servlet;
  if (dispatcher == Dispatcher::request && is_private(is_page ? asked : path)) {
    return other_outcome(Match::Outcome::hidden);
  }

  const auto matches = [path](const std::string& pattern) {
    return filter_pattern_matches(pattern, path);
  };
  for (const FilterMapping& mapping : mappings_.filters) {
    if ((mapping.dispatchers & bit(dispatcher)) &&
        std::ranges::any_of(mapping.url_patterns, matches)) {
      add_once(match.filters, mapping.filter);
    }
  }
  add_named_filters(match.filters, match.servlet, dispatcher);
  return match;
}

std::vector<int> Mapper::named_filters(int servlet, Dispatcher dispatcher) const {
  std::vector<int> chain;
  add_named_filters(chain, servlet, dispatcher);
  return chain;
}

Match Mapper::find_servlet(std::string_view path, Dispatcher dispatcher) const {
  if (auto match = by_exact_or_prefix(path)) return std::move(*match);
  if (path.empty() && dispatcher == Dispatcher::request) {
    return other_outcome(Match::Outcome::add_slash);
  }
  if (auto match = path.ends_with('/') ? by_welcome_file(path) : by_extension(path)) {
    return std::move(*match);
  }
  return by_default(path);
}

Match Mapper::by_pattern(int pattern, MatchKind kind, std::size_t servlet_path_size) const {
  Match match;
  match.servlet = pattern < 0 ? mappings_.default_servlet : mappings_.servlets[pattern].servlet;
  match.kind = kind;
  match.pattern = pattern;
  match.servlet_path_size = servlet_path_size;
  return match;
}

std::optional<Match> Mapper::by_exact_or_prefix(std::string_view path) const {
  if (path == "/" && context_root_ >= 0)
    return by_pattern(context_root_, MatchKind::context_root, 0);
  if (const auto found = exact_.find(path); found != exact_.end()) {
    return by_pattern(found->second, MatchKind::exact, path.size());
  }
  auto match = by_prefix(path);
  if (match && match->servlet == mappings_.page_servlet) {
    // The prefix is a JSP property group's. It names pages, and a folder keeps its welcome files.
    if (path.empty() || path.ends_with('/')) return std::nullopt;
    match->servlet_path_size = path.size();
  }
  return match;
}

std::optional<Match> Mapper::by_prefix(std::string_view path) const {
  if (prefixes_.empty()) return std::nullopt;

  if (path.size() > longest_prefix_) path = path.substr(0, path.rfind('/', longest_prefix_));
  while (true) {
    if (const auto found = prefixes_.find(path); found != prefixes_.end()) {
      return by_pattern(found->second, MatchKind::path, path.size());
    }
    const std::size_t slash = path.rfind('/');
    if (slash == std::string_view::npos) return std::nullopt;
    path = path.substr(0, slash);
  }
}

std::optional<Match> Mapper::by_extension(std::string_view path) const {
  const auto extension = extension_of(path);
  const auto found = extension ? extensions_.find(*extension) : extensions_.end();
  if (found == extensions_.end()) return std::nullopt;
  return by_pattern(found->second, MatchKind::extension, path.size());
}

std::optional<Match> Mapper::by_welcome_file(std::string_view folder) const {
  // An extension matches with no file behind it only if no welcome file does better.
  std::optional<Match> without_file;
  for (const std::string& file : mappings_.welcome_files) {
    const std::string path = std::string(folder) + file;
    auto match = by_exact_or_prefix(path);
    bool is_there = match && match->servlet != mappings_.page_servlet;
    if (!is_there) {
      const auto resource = root_.find(path);
      is_there = resource && !resource->is_folder;
      if (!match) match = by_extension(path);
      if (!match && is_there) match = by_default(path);
    }
    if (!match || (!is_there && match->servlet == mappings_.page_servlet)) continue;
    match->welcome = file;
    if (is_there) return match;
    if (!without_file) without_file = std::move(match);
  }
  return without_file;
}

Match Mapper::by_default(std::string_view path) const {
  return by_pattern(default_, MatchKind::default_servlet, path.size());
}

void Mapper::add_named_filters(std::vector<int>& chain, int servlet, Dispatcher dispatcher) const {
  const auto matches = [servlet](int named) { return named == servlet || named == kEveryServlet; };
  for (const FilterMapping& mapping : mappings_.filters) {
    if ((mapping.dispatchers & bit(dispatcher)) && std::ranges::any_of(mapping.servlets, matches)) {
      add_once(chain, mapping.filter);
    }
  }
}

}  // namespace cattery::mapping
