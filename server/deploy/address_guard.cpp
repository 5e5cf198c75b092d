#include "server/deploy/address_guard.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/regex.hpp>  // Unlike std::regex, it does not recurse, and bounds its backtracking.
#include <optional>
#include <sstream>
#include <stdexcept>

#include "server/descriptor/xml.h"
#include "server/http/cidr.h"

namespace cattery::deploy {
namespace {

// Expressions are written for Java's spelling, in which ::1 is 0:0:0:0:0:0:0:1.
std::string as_java_writes(const std::string& address) {
  const std::size_t zone = std::min(address.find('%'), address.size());
  in6_addr parsed{};
  if (::inet_pton(AF_INET6, address.substr(0, zone).c_str(), &parsed) != 1) return address;
  if (IN6_IS_ADDR_V4MAPPED(&parsed)) {
    return fmt::format("{}", fmt::join(parsed.s6_addr + 12, parsed.s6_addr + 16, "."));
  }
  std::array<std::uint16_t, 8> groups{};
  std::ranges::transform(parsed.s6_addr16, groups.begin(), ::ntohs);
  return fmt::format("{:x}{}", fmt::join(groups, ":"), address.substr(zone));
}

}  // namespace

class AddressGuard::Valve {
 public:
  explicit Valve(const descriptor::AddressValve& declared)
      : declared_(declared), allow_(rules_of(declared.allow)), deny_(rules_of(declared.deny)) {}

  int deny_status() const { return declared_.deny_status; }

  // As on Tomcat, a valve with neither list admits nobody.
  bool admits(const http::Request& request, const http::Peer& peer) const {
    const bool is_direct = declared_.use_peer_address || !request.forwarded;
    const std::string address =
        is_direct ? peer.remote_address : http::origin_of(request, peer).remote_address;
    const std::string text = text_of(address, peer.local_port);
    const auto matches = [&](const Rule& rule) {
      return (!rule.network || rule.network->contains(address)) &&
             (!rule.expression || boost::regex_match(text, *rule.expression));
    };
    try {
      if (std::ranges::any_of(deny_, matches)) return false;
      return allow_.empty() ? !deny_.empty() : std::ranges::any_of(allow_, matches);
    } catch (const std::runtime_error&) {
      return false;  // The expression backtracks without end.
    }
  }

 private:
  struct Rule {
    std::optional<http::Cidr> network;
    std::optional<boost::regex> expression;
  };

  // What the expressions are matched against.
  std::string text_of(const std::string& address, std::uint16_t port) const {
    if (declared_.is_cidr) return std::to_string(port);
    const std::string text = as_java_writes(address);
    return declared_.add_connector_port ? fmt::format("{};{}", text, port) : text;
  }

  std::vector<Rule> rules_of(const std::string& list) const {
    if (list.empty()) return {};
    if (!declared_.is_cidr) return {{std::nullopt, compile(list)}};
    std::vector<Rule> rules;
    std::istringstream items(list);
    for (std::string item; std::getline(items, item, ',');) {
      if (const auto text = descriptor::trim(item); !text.empty())
        rules.push_back(network_rule(text));
    }
    return rules;
  }

  Rule network_rule(std::string_view text) const {
    const std::size_t split = text.find(';');
    Rule rule{http::Cidr::parse(text.substr(0, split)), std::nullopt};
    if (!rule.network) {
      fail(
          fmt::format("has {:?} where an address or a network belongs. Write them as in "
                      "\"10.0.0.0/8, ::1\".",
                      text));
    }
    if ((split != std::string_view::npos) != declared_.add_connector_port) {
      fail(
          fmt::format("has {:?}, which no client can match. Write ADDRESS;PORT if "
                      "addConnectorPort is true, and only then.",
                      text));
    }
    if (declared_.add_connector_port)
      rule.expression = compile(std::string(text.substr(split + 1)));
    return rule;
  }

  boost::regex compile(const std::string& expression) const {
    // Java has classes inside classes, which this engine would take for plain characters.
    static const boost::regex nested(R"((?<!\\)\[(?:\\.|[^\]\\])*?(?:\[|&&))");
    if (boost::regex_search(expression, nested)) {
      fail(fmt::format("has {:?}, with [ or && inside brackets. Write it without.", expression));
    }
    boost::regex compiled(expression, boost::regex::perl | boost::regex::no_except);
    if (compiled.status() != 0) {
      fail(fmt::format("has {:?}, which is not a regular expression. Correct it.", expression));
    }
    return compiled;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw std::runtime_error(fmt::format("{}: <Valve> {}", declared_.place, problem));
  }

  descriptor::AddressValve declared_;
  std::vector<Rule> allow_;
  std::vector<Rule> deny_;
};

AddressGuard::AddressGuard(const std::vector<descriptor::AddressValve>& valves)
    : valves_(valves.begin(), valves.end()) {}

AddressGuard::~AddressGuard() = default;

int AddressGuard::refusal_of(const http::Request& request, const http::Peer& peer) const {
  for (const Valve& valve : valves_) {
    if (!valve.admits(request, peer)) return valve.deny_status();
  }
  return 0;
}

}  // namespace cattery::deploy
