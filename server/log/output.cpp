#include "server/log/output.h"

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "server/log/log.h"

namespace cattery::log {
namespace {

constexpr std::size_t kLongestLine = 64 << 10;

using Printer = std::pair<std::string, Stream>;

struct OpenLines {
  std::mutex mutex;
  std::map<Printer, std::string> by_printer;
};

OpenLines& open_lines() {
  // Never destroyed: the JVM's threads may print while the process exits.
  static auto* const lines = new OpenLines;
  return *lines;
}

void write_printed(const Printer& printer, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("\r\n"), text.size()));
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  if (text.empty()) return;
  write(Level::info, text, {printer.first, printer.second == Stream::out ? "stdout" : "stderr"});
}

}  // namespace

void print(std::string_view app, Stream stream, std::string_view bytes) {
  const Printer printer(app, stream);
  const std::lock_guard lock(open_lines().mutex);
  std::string& open = open_lines().by_printer[printer];
  const std::size_t whole = bytes.rfind('\n') + 1;
  if (whole > 0) write_printed(printer, std::exchange(open, {}).append(bytes.substr(0, whole)));
  open.append(bytes.substr(whole));
  if (open.size() > kLongestLine) write_printed(printer, std::exchange(open, {}));
}

void end_lines(std::optional<std::string_view> app) {
  const std::lock_guard lock(open_lines().mutex);
  for (auto& [printer, open] : open_lines().by_printer) {
    if (!app || printer.first == app) write_printed(printer, std::exchange(open, {}));
  }
}

}  // namespace cattery::log
