#include "server/log/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <string>

namespace cattery::log {
namespace {

constexpr const char* kTextPattern = "%Y-%m-%d %H:%M:%S.%e %-7l %v";
// The message brings the other members, and the closing brace.
constexpr const char* kJsonPattern = R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)";

std::atomic<bool> is_json = false;

spdlog::logger& logger() {
  // Never destroyed: the JVM's threads may log while the process exits.
  static auto* const instance = [] {
    auto* made = new spdlog::logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern(kTextPattern);
    return made;
  }();
  return *instance;
}

std::string json_members(std::string_view message, const Author& author) {
  boost::json::object entry;
  if (!author.app.empty()) entry["app"] = valid_utf8(author.app);
  if (!author.stream.empty()) entry["stream"] = author.stream;
  entry["message"] = valid_utf8(message);
  return boost::json::serialize(entry).substr(1);
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

void use_json() {
  logger().set_pattern(kJsonPattern, spdlog::pattern_time_type::utc);
  is_json = true;
}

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

void write(Level level, std::string_view message, const Author& author) {
  static constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::info, spdlog::level::warn,
                                                          spdlog::level::err};
  while (message.ends_with('\n')) message.remove_suffix(1);
  const std::string name = author.app.empty() ? "" : printable(author.app, " ") + ": ";
  logger().log(kLevels[static_cast<int>(level)],
               is_json ? json_members(message, author) : name + printable(message, "\n  "));
}

}  // namespace cattery::log
