#include "server/deploy/session_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "server/deploy/files.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

using SessionState = sessions::State;
using Bundles = std::vector<std::shared_ptr<const std::string>>;

constexpr std::int64_t kSessionFormat = 1;

boost::json::value session_to_json(const SessionState& session) {
  Bundles seen;
  boost::json::array bundles;
  boost::json::object attributes;
  for (const auto& [name, value] : session.attributes) {
    boost::json::object attribute{{"value", boost::algorithm::hex(value.bytes)}};
    if (value.bundle) {
      const auto found = std::ranges::find(seen, value.bundle);
      attribute["bundle"] = found - seen.begin();
      if (found == seen.end()) {
        seen.push_back(value.bundle);
        bundles.emplace_back(boost::algorithm::hex(*value.bundle));
      }
    }
    attributes[name] = std::move(attribute);
  }
  return {{"id", session.id},
          {"created", session.created},
          {"accessed", session.accessed},
          {"idle_since", session.idle_since},
          {"max_idle_seconds", session.max_idle_seconds},
          {"attributes", std::move(attributes)},
          {"bundles", std::move(bundles)}};
}

std::string from_hex(const boost::json::value& text) {
  return boost::algorithm::unhex(std::string(text.as_string()));
}

SessionState session_from_json(const boost::json::value& json) {
  SessionState session{std::string(json.at("id").as_string()),
                       json.at("created").as_int64(),
                       json.at("accessed").as_int64(),
                       json.at("idle_since").as_int64(),
                       json.at("max_idle_seconds").to_number<std::int32_t>(),
                       {}};
  Bundles bundles;
  for (const auto& bundle : json.at("bundles").as_array()) {
    bundles.push_back(std::make_shared<const std::string>(from_hex(bundle)));
  }
  for (const auto& [name, attribute] : json.at("attributes").as_object()) {
    const auto* bundle = attribute.as_object().if_contains("bundle");
    session.attributes[name] = {from_hex(attribute.at("value")),
                                bundle ? bundles.at(bundle->to_number<std::size_t>()) : nullptr};
  }
  return session;
}

// Throws what is wrong with the file, as the rest of a sentence about it.
std::vector<SessionState> parse_sessions(const std::string& text) {
  std::int64_t format = 0;
  std::vector<SessionState> sessions;
  try {
    const boost::json::value json = boost::json::parse(text);
    format = json.at("format").as_int64();
    if (format == kSessionFormat) {
      for (const auto& each : json.at("sessions").as_array()) {
        sessions.push_back(session_from_json(each));
      }
      return sessions;
    }
  } catch (const std::exception&) {
    throw std::invalid_argument("is damaged");
  }
  throw std::invalid_argument(fmt::format(
      "is in format {}, and this release of Cattery reads format {}", format, kSessionFormat));
}

fs::path set_aside(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path aside = fmt::format("{}.unread-{}", file.string(), number);
    if (fs::exists(aside)) continue;
    fs::rename(file, aside);
    return aside;
  }
}

}  // namespace

void save_sessions(const std::string& app, sessions::Ledger& ledger, const fs::path& file) {
  std::vector<SessionState> sessions = ledger.take_all();
  if (sessions.empty()) return;
  try {
    std::string text = fmt::format(R"({{"format":{},"sessions":[)", kSessionFormat);
    for (const SessionState& session : sessions) {
      text.append(&session == sessions.data() ? "\n" : ",\n");
      text.append(boost::json::serialize(session_to_json(session)));
    }
    replace_with_text(file, text.append("\n]}\n"));
  } catch (const std::exception& error) {
    log::error(
        "{}: its sessions ({}) are not saved, and last only as long as this server runs.\n{}", app,
        sessions.size(), error.what());
    ledger.restore(std::move(sessions));
  }
}

void load_sessions(const std::string& app, sessions::Ledger& ledger, const fs::path& file) {
  try {
    const std::optional<std::string> text = read_text(file);
    if (!text) return;
    try {
      std::vector<SessionState> sessions = parse_sessions(*text);
      remove_for_good(file);
      ledger.restore(std::move(sessions));
    } catch (const std::invalid_argument& problem) {
      log::error("{}: {} {}. The app starts without those sessions, and the file is kept as {}.",
                 app, file.string(), problem.what(), set_aside(file).filename().string());
    }
  } catch (const std::exception& error) {
    log::error("{}: it starts without its saved sessions.\n{}", app, error.what());
  }
}

}  // namespace cattery::deploy
