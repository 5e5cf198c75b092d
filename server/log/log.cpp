#include "server/log/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <string>

namespace cattery::log {
namespace {

spdlog::logger& logger() {
  // Never destroyed: the JVM's threads may log while the process exits.
  static auto* const instance = [] {
    auto* made = new spdlog::logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%Y-%m-%d %H:%M:%S.%e %-7l %v");
    return made;
  }();
  return *instance;
}

}  // namespace

std::string printable(std::string_view text, std::string_view line_break) {
  std::string shown;
  for (const char c : text) {
    // U+0080 to U+009F, which terminals obey too.
    if (shown.ends_with('\xc2') && (static_cast<unsigned char>(c) & 0xe0) == 0x80) {
      shown.replace(shown.size() - 1, 1, fmt::format("\\x{:02x}", static_cast<unsigned char>(c)));
    } else if (c == '\n') {
      shown += line_break;
    } else if ((static_cast<unsigned char>(c) < 0x20 && c != '\t') || c == 0x7f) {
      shown += fmt::format("\\x{:02x}", c);
    } else {
      shown += c;
    }
  }
  return shown;
}

void write(Level level, std::string_view message) {
  static constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::info, spdlog::level::warn,
                                                          spdlog::level::err};
  while (message.ends_with('\n')) message.remove_suffix(1);
  logger().log(kLevels[static_cast<int>(level)], printable(message, "\n  "));
}

}  // namespace cattery::log
