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

// Writes one entry. Its later lines are indented and other control characters are escaped, so text
// from a user or an app cannot pass for an entry of its own.
void write(Level level, std::string_view message);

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
