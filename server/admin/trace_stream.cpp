#include "server/admin/trace_stream.h"

#include <fmt/chrono.h>

#include <array>
#include <boost/json/serialize.hpp>
#include <thread>

#include "server/admin/json.h"
#include "server/bridge/class_trace.h"
#include "server/log/log.h"

namespace cattery::admin {
namespace {

using WallClock = std::chrono::system_clock;

constexpr auto kBetweenBatches = std::chrono::milliseconds(100);
// Only a write shows that a client has gone, and proxies cut a connection that is silent.
constexpr auto kLongestSilence = std::chrono::seconds(1);

std::string trace_line(std::string_view event, const boost::json::object& details = {},
                       WallClock::time_point time = WallClock::now()) {
  const auto micros = duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
  boost::json::object line{
      {"event", event},
      {"time", fmt::format("{:%FT%T}.{:06}Z", fmt::gmtime(WallClock::to_time_t(time)),
                           micros % 1'000'000)}};
  line.insert(details.begin(), details.end());
  return boost::json::serialize(line) + "\n";
}

std::string trace_lines(const bridge::ClassTrace::Batch& batch) {
  constexpr std::array kKinds{"load", "miss", "failure", "unload"};
  std::string lines;
  for (const bridge::ClassEvent& event : batch.events) {
    lines +=
        trace_line(kKinds.at(static_cast<std::size_t>(event.kind)),
                   {{"generation", event.generation},
                    {"name", json_text(event.name)},
                    {"step", json_text_or_null(event.step ? name_of(*event.step) : "")},
                    {"loader", json_text_or_null(event.place.loader)},
                    {"source", json_text_or_null(event.place.source)},
                    {"duration_us", event.duration ? boost::json::value(event.duration->count())
                                                   : boost::json::value()}},
                   event.time);
  }
  if (batch.dropped > 0) lines += trace_line("dropped", {{"count", batch.dropped}});
  return lines;
}

// While the client is behind, events stay with the trace, which bounds them.
void relay_trace(bridge::ClassTrace& trace, http::Exchange& exchange,
                 const std::function<bool()>& is_stopping) {
  auto last_write = std::chrono::steady_clock::now();
  for (; !is_stopping(); std::this_thread::sleep_for(kBetweenBatches)) {
    if (!exchange.writable()) continue;
    std::string lines = trace_lines(trace.take());
    const auto now = std::chrono::steady_clock::now();
    if (lines.empty() && now - last_write < kLongestSilence) continue;
    last_write = now;
    if (exchange.write_now(lines.empty() ? trace_line("idle") : lines) != http::Io::ok) return;
  }
  if (exchange.writable()) exchange.write_now(trace_lines(trace.take()) + trace_line("end"));
  if (exchange.writable()) exchange.finish("");
}

}  // namespace

void stream_trace(http::Exchange& exchange, const std::string& app,
                  const std::function<bool()>& is_stopping) {
  http::ResponseHead head;
  head.fields.add("Content-Type", "application/x-ndjson").add("Cache-Control", "no-store");
  if (exchange.request().method == "HEAD") {
    exchange.begin(std::move(head));
    exchange.finish("");
    return;
  }
  {
    bridge::ClassTrace trace(app);
    log::info("{}: a trace of its classes has begun.", app);
    exchange.begin(std::move(head));
    exchange.write_now(trace_line("begin", {{"app", json_text(app)}}));
    relay_trace(trace, exchange, is_stopping);
  }
  exchange.abort();  // Unless it was finished.
  log::info("{}: a trace of its classes has ended.", app);
}

}  // namespace cattery::admin
