#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

// The server's own log, on standard error. Any thread may write to it.
namespace cattery::log {

enum class Level { info, warning, error };

// Escapes the control characters other than tabs, and writes each line's end as `line_break`.
std::string printable(std::string_view text, std::string_view line_break = "\n");

// Without what is not UTF-8.
std::string valid_utf8(std::string_view text);

// From now on each entry is one line of JSON.
void use_json();

struct Author {
  std::string_view app{};
  std::string_view stream{};  // "stdout" or "stderr", if it was printed there.
};

// Writes one entry. Its later lines are indented and other control characters are escaped, so text
// from a user or an app cannot pass for an entry of its own.
void write(Level level, std::string_view message, const Author& author = {});

template <typename... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cattery::log
