#include "tests/e2e/catalina/catalina.h"

#include <fmt/core.h>

namespace cattery::test {
namespace {

std::string element(std::string_view name, std::string_view content) {
  return content.empty() ? "" : fmt::format("<{0}>{1}</{0}>", name, content);
}

std::string component(const std::string& kind, std::string_view name, std::string_view type,
                      std::string_view pattern, const Params& params) {
  const std::string named = element(kind + "-name", name);
  std::string body = named + element(kind + "-class", type);
  for (const auto& [key, value] : params) {
    body += element("init-param", element("param-name", key) + element("param-value", value));
  }
  return element(kind, body) +
         (pattern.empty() ? ""
                          : element(kind + "-mapping", named + element("url-pattern", pattern)));
}

War war_with(const std::string& elements) {
  return War()
      .classes("fixtures.catalina")
      .file("site.css", "plain")
      .file("site.css.gz", "gzipped")
      .file("site.css.br", "brotli")
      .file("latin.txt", "\xE9")
      .file("docs/<b> é&.txt", "odd")
      .file("docs/README", "<i>read me</i>")
      .file("docs/zoo/cat.txt", "cat")
      .file("docs/page.jsp", "<% secret %>")
      .file("themes/dark/site.css", "dark")
      .web_xml(elements + servlet("echo", "fixtures.catalina.Echo", "/echo"));
}

}  // namespace

std::string filter(std::string_view type, const Params& params) {
  return component("filter", type, fmt::format("org.apache.catalina.filters.{}Filter", type), "/*",
                   params);
}

std::string servlet(std::string_view name, std::string_view type, std::string_view pattern,
                    const Params& params) {
  return component("servlet", name, type, pattern, params);
}

void Catalina::SetUpTestSuite() {
  server = std::make_unique<Server>();
  server->start();
}

void Catalina::deploy(const std::string& elements) { server->deploy("a", war_with(elements)); }

std::string Catalina::refusal_of(const std::string& elements) {
  const Response response = server->try_deploy("a", war_with(elements));
  EXPECT_EQ(response.status, 422) << elements;
  return response.body;
}

Response Catalina::get(const std::string& path, const Headers& headers) {
  return server->get("/a" + path, headers);
}

}  // namespace cattery::test
