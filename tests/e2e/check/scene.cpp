#include "tests/e2e/check/scene.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/json/parse.hpp>

namespace cattery::test {
namespace {

std::string library_path(const std::string& name) {
  return "fixtures/check/Built$" + name + ".class";
}

std::string utf8_constant(const std::string& text) {
  return std::string{'\1', '\0', static_cast<char>(text.size())} + text;
}

}  // namespace

std::string case_class(const std::string& name) { return "fixtures.check.Cases$" + name; }

War war_of_cases(const std::vector<std::string>& names) {
  War war;
  war.classes("fixtures.check.Runner");
  for (const std::string& name : names) war.classes(case_class(name));
  return war;
}

void replace_case(War& war, const std::string& name, std::string bytes) {
  war.file("WEB-INF/classes/fixtures/check/Cases$" + name + ".class", std::move(bytes));
}

War war_that_names(const std::string& internal_name) {
  War war = war_of_cases({});
  replace_case(war, "Literal",
               with_constant(class_bytes(case_class("Literal")), "fixtures/check/Built$Gone",
                             internal_name));
  return war;
}

std::string with_constant(std::string bytes, const std::string& from, const std::string& to) {
  EXPECT_NE(bytes.find(utf8_constant(from)), std::string::npos) << from;
  boost::replace_first(bytes, utf8_constant(from), utf8_constant(to));
  return bytes;
}

Jar built(const std::vector<std::string>& names) {
  Jar jar;
  for (const std::string& name : names) jar.classes("fixtures.check.Built$" + name);
  return jar;
}

Jar found(const std::vector<std::string>& names) {
  Jar jar;
  for (const std::string& name : names) {
    jar.file(library_path(name),
             boost::replace_all_copy(class_bytes("fixtures.check.Found$" + name), "check/Found",
                                     "check/Built"));
  }
  return jar;
}

War war_with_an_error() { return war_of_cases({"NoMethod"}).lib("old.jar", found({"Methods"})); }

std::vector<std::string> Checked::kinds() const {
  std::vector<std::string> kinds;
  for (const boost::json::value& finding : json.at("findings").as_array()) {
    kinds.push_back(fmt::format("{} {}", finding.at("severity").as_string().c_str(),
                                finding.at("kind").as_string().c_str()));
  }
  return kinds;
}

std::string Checked::text_of(std::string_view kind) const {
  for (const boost::json::value& finding : json.at("findings").as_array()) {
    if (finding.at("kind").as_string() != kind) continue;
    const boost::json::string* fix = finding.at("fix").if_string();
    return fmt::format("{} {}", finding.at("message").as_string().c_str(), fix ? fix->c_str() : "");
  }
  return "";
}

Checked check(const War& war, const std::vector<std::string>& arguments) {
  const TempDir folder;
  war.write(folder / "shop.war");
  std::vector<std::string> all{"check", folder / "shop.war", "--json"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  const CommandResult result = run_cattery(all);
  if (result.out.empty()) throw std::runtime_error("check printed only: " + result.err);
  return {result.exit_code, boost::json::parse(result.out)};
}

Checked check_with(const War& war, std::string_view yaml) {
  const TempDir home;
  write_file(home / "conf/cattery.yaml", yaml);
  return check(war, {"--home", home.path()});
}

const Server& check_server() {
  static Server server;
  if (server.pid() != 0) return server;
  built({"Service", "Token"}).write(server.home() / "lib/service.jar");
  return server.configure("apps: {strict: {deploy: {check: strict}}, off: {deploy: {check: off}}}")
      .start();
}

}  // namespace cattery::test
