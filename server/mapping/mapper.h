#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/mapping/dispatcher.h"
#include "server/mapping/web_root.h"

namespace cattery::mapping {

// Servlets and filters are numbers of the caller's choosing, from 0.
struct ServletMapping {
  std::string pattern;
  int servlet = 0;
};

struct FilterMapping {
  int filter = 0;
  unsigned dispatchers = bit(Dispatcher::request);  // A set of bit()s.
  std::vector<std::string> url_patterns;
  std::vector<int> servlets;  // Those that it names; kEveryServlet stands for "*".
};

inline constexpr int kEveryServlet = -1;

struct Mappings {
  std::vector<ServletMapping> servlets;  // Valid and distinct patterns.
  int default_servlet = 0;               // It has "/", unless `servlets` gives that to another.
  std::vector<FilterMapping> filters;    // In the order in which they apply.
  std::vector<std::string> welcome_files;
  // The servlet for JSP pages, which needs a file behind every path that it gets; -1 if none.
  int page_servlet = -1;
};

// The values are the ordinals of jakarta.servlet.http.MappingMatch.
enum class MatchKind { context_root, default_servlet, exact, extension, path };

struct Match {
  // Only Dispatcher::request has other outcomes than `servlet`. They leave the rest meaningless.
  enum class Outcome {
    servlet,
    add_slash,  // The context path alone: redirect, as StaticFiles does for the path "".
    hidden,     // A private path: 404, without filters.
  };
  Outcome outcome = Outcome::servlet;

  int servlet = 0;
  MatchKind kind = MatchKind::default_servlet;
  int pattern = -1;  // The index in Mappings::servlets; -1 is the default servlet's implicit "/".

  // The path that was matched is the one asked for, followed by `welcome`, which is usually empty
  // and lasts as long as the Mapper. Its first `servlet_path_size` bytes are the servlet path. The
  // rest is the path info, which is null if there is no rest.
  std::string_view welcome;
  std::size_t servlet_path_size = 0;

  std::vector<int> filters;  // In the order of the chain, each once.
};

// Chapter 12 and sections 6.2.4 and 10.10 of Servlet 6.1. Immutable, so any thread may use it.
class Mapper {
 public:
  Mapper(Mappings mappings, WebRoot root);

  // `path` is canonical, decoded and without the context path: empty, or starting with '/'.
  // It reads the disk only to look for welcome files.
  Match match(std::string_view path, Dispatcher dispatcher) const;

  // The chain for a dispatch by name, to which no URL pattern applies.
  std::vector<int> named_filters(int servlet, Dispatcher dispatcher) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Patterns = std::unordered_map<std::string, int, Hash, std::equal_to<>>;

  Match by_pattern(int pattern, MatchKind kind, std::size_t servlet_path_size) const;
  std::optional<Match> by_exact_or_prefix(std::string_view path) const;
  std::optional<Match> by_prefix(std::string_view path) const;
  std::optional<Match> by_extension(std::string_view path) const;
  std::optional<Match> by_welcome_file(std::string_view folder) const;
  Match by_default(std::string_view path) const;
  Match find_servlet(std::string_view path, Dispatcher dispatcher) const;
  void add_named_filters(std::vector<int>& chain, int servlet, Dispatcher dispatcher) const;

  Mappings mappings_;
  WebRoot root_;
  Patterns exact_;
  Patterns prefixes_;    // Without their "/*".
  Patterns extensions_;  // Without their "*.".
  std::size_t longest_prefix_ = 0;
  int context_root_ = -1;
  int default_ = -1;
};

}  // namespace cattery::mapping
