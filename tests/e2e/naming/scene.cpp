#include "tests/e2e/naming/scene.h"

#include <fmt/core.h>

#include <memory>

namespace cattery::test {
namespace {

std::unique_ptr<Server> suites_server;

}  // namespace

War explorer_war(std::string_view web_xml, std::string_view context_xml) {
  War war;
  war.classes("fixtures.naming")
      .web_xml(fmt::format(R"(
    <servlet>
      <servlet-name>do</servlet-name><servlet-class>fixtures.naming.Explorer</servlet-class>
    </servlet>
    <servlet-mapping><servlet-name>do</servlet-name><url-pattern>/do/*</url-pattern></servlet-mapping>
    {})",
                           web_xml));
  if (!context_xml.empty()) {
    war.file("META-INF/context.xml", fmt::format("<Context>{}</Context>", context_xml));
  }
  return war;
}

std::string env_entry(std::string_view name, std::string_view type, std::string_view value,
                      std::string_view more) {
  const auto optional = [](std::string_view element, std::string_view text) {
    return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>", element, text);
  };
  return fmt::format("<env-entry><env-entry-name>{}</env-entry-name>{}{}{}</env-entry>", name,
                     optional("env-entry-type", type), optional("env-entry-value", value), more);
}

std::string resource_ref(std::string_view name, std::string_view type, std::string_view more) {
  return fmt::format(
      "<resource-ref><res-ref-name>{}</res-ref-name><res-type>{}</res-type>{}</resource-ref>", name,
      type, more);
}

void NamingScene::start(std::string_view yaml) {
  suites_server = std::make_unique<Server>();
  const std::filesystem::path lib = server().home() / "lib";
  Jar().classes("fixtures.naming.library").write(lib / "library.jar");
  for (const char* prefix :
       {"h2-", "jakarta.mail-api-", "angus-mail-", "jakarta.activation-api-"}) {
    const std::filesystem::path jar = published_jar(prefix);
    std::filesystem::copy_file(jar, lib / jar.filename());
  }
  server().configure(yaml).start();
}

void NamingScene::TearDownTestSuite() { suites_server.reset(); }

Server& NamingScene::server() { return *suites_server; }

void NamingScene::deploy(std::string_view name, const War& war) {
  app = name;
  server().deploy(name, war);
}

std::string NamingScene::refusal(const War& war, std::string_view name) {
  const Response response = server().try_deploy(name, war);
  EXPECT_EQ(response.status, 422);
  return response.status == 422 ? response.json().at("error").as_string().c_str() : "";
}

boost::json::value NamingScene::retire() const {
  EXPECT_EQ(server().admin("DELETE", "/api/apps/" + app).status, 200);
  return server().admin("POST", "/api/retired/collect").json().as_array().back();
}

std::string NamingScene::ask(std::string_view step, std::string_view arguments) const {
  std::string target = fmt::format("/{}/do/{}?", app, step);
  for (const char each : arguments) {
    target += fmt::format("%{:02X}", static_cast<unsigned char>(each));
  }
  return server().get(target).body;
}

std::string NamingScene::env(std::string_view name) const {
  return ask("lookup", fmt::format("java:comp/env/{}", name));
}

std::string NamingScene::sql(std::string_view source, std::string_view statement) const {
  return ask("sql", fmt::format("{}|{}", source, statement));
}

}  // namespace cattery::test
