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

std::string as_one_entry(std::string_view message) {
  while (message.ends_with('\n')) message.remove_suffix(1);
  std::string entry;
  for (const char c : message) {
    if (c == '\n') {
      entry += "\n  ";
    } else if ((static_cast<unsigned char>(c) < 0x20 && c != '\t') || c == 0x7f) {
      entry += fmt::format("\\x{:02x}", c);
    } else {
      entry += c;
    }
  }
  return entry;
}

}  // namespace

void write(Level level, std::string_view message) {
  static constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::info, spdlog::level::warn,
                                                          spdlog::level::err};
  logger().log(kLevels[static_cast<int>(level)], as_one_entry(message));
}

}  // namespace cattery::log
