#include "tests/e2e/security/office.h"

#include <algorithm>
#include <map>

namespace cattery::test {
namespace {

// The first word that `program` prints for `input`.
std::string piped(const std::string& program, const std::string& input) {
  const std::string out =
      run_program({"sh", "-c", "printf %s \"$1\" | " + program, "-", input}).out;
  return out.substr(0, out.find_first_of(" \n"));
}

}  // namespace

std::string cheap_hash(const std::string& password) {
  std::string key =
      run_program({"openssl", "kdf", "-keylen", "32", "-kdfopt", "pass:" + password, "-kdfopt",
                   "hexsalt:5a17", "-kdfopt", "n:16", "-kdfopt", "r:1", "-kdfopt", "p:1", "SCRYPT"})
          .out;
  std::erase_if(key, [](char c) { return c == ':' || c == '\n'; });
  return "scrypt:4:1:1:5a17:" + key;
}

std::string checksum(const std::string& program, const std::string& text) {
  return piped(program, text);
}

std::string user_yaml(const std::string& name, std::string_view roles, std::string_view more) {
  return fmt::format("    {}: {{password: {}, roles: [{}], {}}}\n", name,
                     cheap_hash(name + "-pässword"), roles, more);
}

std::string users_yaml() {
  return "security:\n  users:\n" + user_yaml("clerk", "staff") + user_yaml("boss", "manager") +
         user_yaml("guest", "");
}

std::string elements(std::string_view name, const Words& contents) {
  std::string xml;
  for (const std::string& content : contents) xml += fmt::format("<{0}>{1}</{0}>", name, content);
  return xml;
}

std::string constraint_xml(const Words& patterns, std::string_view demands,
                           std::string_view methods) {
  return fmt::format(
      "<security-constraint><web-resource-collection><web-resource-name>a</web-resource-name>{}{}"
      "</web-resource-collection>{}</security-constraint>",
      elements("url-pattern", patterns), methods, demands);
}

std::string roles_xml(const Words& roles) {
  return elements("auth-constraint", {elements("role-name", roles)});
}

std::string login_xml(std::string_view method, std::string_view realm) {
  return fmt::format(
      "<login-config><auth-method>{}</auth-method><realm-name>{}</realm-name>{}</login-config>",
      method, realm,
      method != "FORM" ? ""
                       : "<form-login-config><form-login-page>/login.html</form-login-page>"
                         "<form-error-page>/WEB-INF/failed.html</form-error-page>"
                         "</form-login-config>");
}

War office_war(std::string_view xml, std::string_view attributes) {
  return War()
      .classes("fixtures.servlet.common")
      .classes("fixtures.security")
      .file("login.html", "please log in")
      .file("WEB-INF/failed.html", "login failed")
      .web_xml(fmt::format(R"(
        <servlet>
          <servlet-name>desk</servlet-name><servlet-class>fixtures.security.Desk</servlet-class>
          <security-role-ref>
            <role-name>worker</role-name><role-link>staff</role-link>
          </security-role-ref>
          <multipart-config/>
        </servlet>
        <servlet-mapping>
          <servlet-name>desk</servlet-name>
          <url-pattern>/open/*</url-pattern><url-pattern>/staff/*</url-pattern>
        </servlet-mapping>{}{})",
                           constraint_xml({"/staff/*"}, roles_xml({"staff"})), xml),
               attributes);
}

Headers basic(const std::string& name, const std::string& password) {
  static std::map<std::string, std::string> encoded;
  const std::string pair = name + ":" + password;
  if (!encoded.contains(pair)) encoded[pair] = piped("base64 -w0", pair);
  return {{"Authorization", "Basic " + encoded[pair]}};
}

Headers basic(const std::string& name) { return basic(name, name + "-pässword"); }

Headers with_session(const Response& response) { return {{"Cookie", response.cookie()}}; }

Response sign_in(const Server& server, std::string_view app, const std::string& name,
                 const std::string& password, Headers headers) {
  headers.emplace_back("Content-Type", "application/x-www-form-urlencoded");
  return server.request("POST", fmt::format("/{}/j_security_check", app), headers,
                        fmt::format("j_username={}&j_password={}", name, password));
}

bool unloads(const Server& server, std::string_view app) {
  server.admin("DELETE", fmt::format("/api/apps/{}", app));
  return eventually([&] {
    const boost::json::value retired = server.admin("POST", "/api/retired/collect").json();
    return !retired.as_array().empty() &&
           std::ranges::all_of(retired.as_array(), [](const boost::json::value& generation) {
             return generation.at("state") == "unloaded";
           });
  });
}

Server& OfficeTest::open(std::string_view yaml) {
  server = std::make_unique<Server>();
  return server->configure(yaml);
}

std::string OfficeTest::answer(std::string_view target, const Headers& headers,
                               std::string_view method) {
  const Response response = server->request(method, target, headers);
  return response.status == 200 ? response.body : std::to_string(response.status);
}

}  // namespace cattery::test
