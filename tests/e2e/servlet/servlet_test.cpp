#include "tests/e2e/servlet/servlet_test.h"

#include <fmt/core.h>

#include <memory>

namespace cattery::test {
namespace {

std::unique_ptr<Server> shared_server;

std::string class_tag(std::string_view kind, std::string_view type) {
  return tag(fmt::format("{}-class", kind), fmt::format("fixtures.servlet.{}", type));
}

}  // namespace

War servlet_war(std::string_view topic) {
  return War()
      .classes("fixtures.servlet.common")
      .classes(fmt::format("fixtures.servlet.{}", topic));
}

std::string tag(std::string_view name, std::string_view content) {
  return fmt::format("<{0}>{1}</{0}>", name, content);
}

std::string servlet_xml(std::string_view name, std::string_view type,
                        const std::vector<std::string>& patterns, std::string_view more) {
  const std::string named = tag("servlet-name", name);
  std::string xml = tag("servlet", named + class_tag("servlet", type) + std::string(more));
  for (const auto& pattern : patterns)
    xml += tag("servlet-mapping", named + tag("url-pattern", pattern));
  return xml;
}

std::string filter_xml(std::string_view name, std::string_view type, std::string_view mapping) {
  const std::string named = tag("filter-name", name);
  return tag("filter", named + class_tag("filter", type)) +
         tag("filter-mapping", named + std::string(mapping));
}

std::string listener_xml(std::string_view type) {
  return tag("listener", class_tag("listener", type));
}

std::string error_page_xml(std::string_view condition, std::string_view location) {
  return tag("error-page", std::string(condition) + tag("location", location));
}

void SharedServerTest::start(const War& war) {
  shared_server = std::make_unique<Server>();
  shared_server->start().deploy("app", war);
}

void SharedServerTest::TearDownTestSuite() { shared_server.reset(); }

Server& SharedServerTest::server() { return *shared_server; }

Response SharedServerTest::get(std::string_view path, const Headers& headers) {
  return server().get(fmt::format("/app{}", path), headers);
}

Response SharedServerTest::post(std::string_view path, std::string_view type,
                                std::string_view body) {
  return server().request("POST", fmt::format("/app{}", path),
                          {{"Content-Type", std::string(type)}}, body);
}

std::string SharedServerTest::text(std::string_view path, const Headers& headers) {
  const Response response = get(path, headers);
  EXPECT_EQ(response.status, 200) << path << "\n" << server().log();
  return response.body;
}

std::string SharedServerTest::events(int count, std::string_view app) {
  return server().get(fmt::format("/{}/do/events?count={}", app, count)).body;
}

}  // namespace cattery::test
