#include "server/config/parsers.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <strings.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <span>

namespace cattery::config::parse {
namespace {

struct Unit {
  const char* name;
  double factor;
};

constexpr std::array<Unit, 5> kTimeUnits{
    {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 36e5}}};
constexpr std::array<Unit, 11> kSizeUnits{{{"", 1},
                                           {"B", 1},
                                           {"K", 0x1p10},
                                           {"KB", 0x1p10},
                                           {"KiB", 0x1p10},
                                           {"M", 0x1p20},
                                           {"MB", 0x1p20},
                                           {"MiB", 0x1p20},
                                           {"G", 0x1p30},
                                           {"GB", 0x1p30},
                                           {"GiB", 0x1p30}}};

// As milliseconds it is 24 days, so no deadline overflows a clock; it also fits a Java int.
constexpr int kLargest = 0x7fffffff;

[[noreturn]] void expected(const Setting& setting, std::string_view kind) {
  setting.fail(fmt::format("expected {}, but found {:?}.", kind, setting.text()));
}

template <class Number>
std::optional<Number> whole_number(std::string_view text) {
  Number value{};
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string checked_app_name(const Setting& place, const std::string& name) {
  if (name.empty() || name.ends_with(".war") || name.find('/') != std::string::npos ||
      name.find("##") != std::string::npos) {
    place.fail(R"(not an app's name. Write "shop" for shop.war, "ROOT" for /, "a#b" for /a/b.)");
  }
  return name;
}

std::size_t count_from(int least, const Setting& setting) {
  auto value = whole_number<int>(setting.text());
  if (!value || *value < least) {
    expected(setting, fmt::format("a whole number from {} to {}", least, kLargest));
  }
  return *value;
}

std::int64_t quantity(const Setting& setting, std::span<const Unit> units, double least,
                      std::string_view kind, double most = kLargest) {
  std::string text = setting.text();
  double number = 0;
  auto [name, error] = std::from_chars(text.c_str(), text.c_str() + text.size(), number);
  while (*name == ' ') ++name;
  for (const Unit& unit : units) {
    if (error != std::errc() || strcasecmp(unit.name, name) != 0) continue;
    double value = number * unit.factor;
    if (value >= least && value <= most) return std::llround(value);
  }
  expected(setting, kind);
}

std::filesystem::path from_home(const Setting& setting, const std::string& text) {
  if (text.starts_with("~/") || text.find('$') == 0) {
    setting.fail(fmt::format(
        "{:?} is not expanded. Write the path out, or name a variable as in ${{HOME}}.", text));
  }
  std::filesystem::path result = (setting.home() / text).lexically_normal();
  return result.has_filename() ? result : result.parent_path();
}

bool is_ip(int family, const std::string& host) {
  in6_addr unused{};
  return inet_pton(family, host.c_str(), &unused) == 1;
}

}  // namespace

std::string text(const Setting& setting) { return setting.text(); }

std::string text_or_empty(const Setting& setting) { return setting.text_or_empty(); }

bool flag(const Setting& setting) {
  bool value = false;
  if (!YAML::convert<bool>::decode(YAML::Node(setting.text()), value)) {
    expected(setting, "true or false");
  }
  return value;
}

std::size_t count(const Setting& setting) { return count_from(0, setting); }

std::size_t positive_count(const Setting& setting) { return count_from(1, setting); }

std::size_t size(const Setting& setting) {
  return quantity(setting, kSizeUnits, 256, "a size from 256B to 2047MB, such as 16KB");
}

std::uint64_t large_size(const Setting& setting) {
  return quantity(setting, kSizeUnits, 256, "a size from 256B to 1024GB, such as 8GB", 0x1p40);
}

std::chrono::milliseconds duration(const Setting& setting) {
  return std::chrono::milliseconds(quantity(
      setting, kTimeUnits, 0, "a time of up to 596h with its unit, such as 500ms, 30s or 5m"));
}

std::chrono::milliseconds positive_duration(const Setting& setting) {
  std::chrono::milliseconds value = duration(setting);
  if (value.count() == 0) expected(setting, "a time above zero");
  return value;
}

std::filesystem::path path(const Setting& setting) { return from_home(setting, setting.text()); }

std::string app_name(const Setting& setting) { return checked_app_name(setting, setting.text()); }

std::string app_name_of_key(const Setting& entry) { return checked_app_name(entry, entry.key()); }

std::string package(const Setting& setting) {
  std::string name = setting.text();
  for (std::string_view suffix : {".**", ".*", "."}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '.' || c > 0x7f;
  };
  if (!std::ranges::all_of(name, is_allowed) ||
      ("." + name + ".").find("..") != std::string::npos) {
    expected(setting, "one package in each item, as in [org.slf4j, com.google.common]");
  }
  return name;
}

std::string jvm_option(const Setting& setting) {
  std::string option = setting.text();
  // A value may hold spaces, but the JVM would take a second option for a part of that value.
  bool is_several = option.find(' ') < option.find('=') ||
                    std::ranges::any_of(
                        std::array{" -D", " -X", " --add-"},
                        [&](const char* start) { return option.find(start) != std::string::npos; });
  if (!option.starts_with('-') || is_several) {
    expected(setting,
             "one JVM option in each item, as in [-Xmx1g, "
             "--add-opens=java.base/java.lang=ALL-UNNAMED]");
  }
  for (const std::string_view gone : {"java.ext.dirs", "java.endorsed.dirs"}) {
    if (!option.starts_with(fmt::format("-D{}=", gone))) continue;
    setting.fail(fmt::format(
        "Java has had no {} since version 9. List those folders in loader.shared.", gone));
  }
  return option;
}

std::string agent(const Setting& setting) {
  std::string text = setting.text();
  if (text.starts_with("-javaagent:")) expected(setting, R"(the jar's path without "-javaagent:")");
  std::size_t arguments = std::min(text.find('='), text.size());
  return from_home(setting, text.substr(0, arguments)).string() + text.substr(arguments);
}

std::string role(const Setting& setting) {
  std::string name = setting.text();
  if (name.find(',') != std::string::npos) expected(setting, "one role in each item, as in [a, b]");
  return name;
}

std::string media_type(const Setting& setting) {
  std::string type = setting.text();
  if (std::ranges::count(type, '/') != 1 || type.find_first_of(" ,;*") != std::string::npos) {
    expected(setting, "one media type in each item, as in [text/html, application/json]");
  }
  std::ranges::transform(type, type.begin(), [](unsigned char c) { return std::tolower(c); });
  return type;
}

std::string network(const Setting& setting) {
  std::string text = setting.text();
  const std::size_t slash = text.find('/');
  const std::string host = text.substr(0, slash);
  const bool is_v6 = is_ip(AF_INET6, host);
  const auto bits = slash == std::string::npos
                        ? 0U
                        : whole_number<unsigned>(std::string_view(text).substr(slash + 1));
  if (!(is_v6 || is_ip(AF_INET, host)) || !bits || *bits > (is_v6 ? 128 : 32)) {
    expected(setting, R"(one IP address or range in each item, as in [10.0.0.0/8, "::1"])");
  }
  return text;
}

std::uint16_t port(const Setting& setting) {
  const auto number = whole_number<std::uint16_t>(setting.text());
  if (!number || *number == 0) expected(setting, "a port from 1 to 65535");
  return *number;
}

std::function<Address(const Setting&)> address(const Address& usual) {
  return [usual](const Setting& setting) {
    std::string text = setting.text();
    std::size_t colon = text.rfind(':');
    std::string host = colon == std::string::npos ? "" : text.substr(0, colon);
    auto port = whole_number<std::uint16_t>(std::string_view(text).substr(colon + 1));
    if (host.empty()) host = usual.host;
    if (host == "localhost") host = "127.0.0.1";
    bool is_v6 = host.starts_with('[') && host.ends_with(']');
    if (is_v6) host = host.substr(1, host.size() - 2);
    if (!port || !is_ip(is_v6 ? AF_INET6 : AF_INET, host)) {
      expected(setting,
               R"(an IP address and a port up to 65535, as in 0.0.0.0:8080 or "[::]:8080")");
    }
    return Address{host, *port};
  };
}

}  // namespace cattery::config::parse
