#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "tests/support/server.h"

namespace cattery::test {

// The app of tests/fixtures/deploy. Below /probe it answers with `version`. `more` goes into
// its web.xml.
inline War probe_war(std::string_view version, std::string_view more = "") {
  War war;
  war.classes("fixtures.deploy")
      .web_xml(fmt::format(R"(
    <context-param><param-name>version</param-name><param-value>{}</param-value></context-param>
    <listener><listener-class>fixtures.deploy.Life</listener-class></listener>
    <servlet>
      <servlet-name>probe</servlet-name><servlet-class>fixtures.deploy.Probe</servlet-class>
      <async-supported>true</async-supported>
    </servlet>
    <servlet-mapping>
      <servlet-name>probe</servlet-name><url-pattern>/probe/*</url-pattern>
    </servlet-mapping>{})",
                           version, more));
  return war;
}

// A server for such apps, with the other side of their signs.
class ProbeTest : public testing::Test {
 protected:
  std::filesystem::path webapps(const std::string& entry) const {
    return server.home() / "webapps" / entry;
  }

  // The release that answers, or else the status.
  std::string version(const std::string& path = "/shop") const {
    const Response response = server.get(path + "/probe/version");
    return response.status == 200 ? response.body : std::to_string(response.status);
  }
  bool comes_to_serve(const std::string& expected, const std::string& path = "/shop") const {
    return eventually([&] { return version(path) == expected; });
  }

  boost::json::value status(const std::string& app = "shop") const {
    return server.admin("GET", "/api/apps/" + app).json();
  }
  Response call(const std::string& verb) const {
    return server.admin("POST", "/api/apps/shop/" + verb);
  }
  std::string last_error(const std::string& app = "shop") const {
    const boost::json::value found = status(app);
    const auto* error = found.as_object().if_contains("last_error");
    return error && error->is_string() ? error->get_string().c_str() : "";
  }

  void sign(const std::string& name) const { write_file(server.home() / name, ""); }
  void unsign(const std::string& name) const { std::filesystem::remove(server.home() / name); }
  bool reaches(const std::string& place) const {
    return eventually(
        [&] { return std::filesystem::exists(server.home() / (place + ".reached")); });
  }
  std::string events() const { return read_file(server.home() / "events"); }

  // A request that has got as far as its pause. `kind` is "pause", "async" or "never".
  Connection paused_request(const std::string& place, const std::string& kind = "pause") const {
    Connection connection = server.connect();
    connection.send(fmt::format("GET /shop/probe/{}?{} HTTP/1.1\r\nHost: a\r\n\r\n", kind, place));
    EXPECT_TRUE(reaches(place));
    return connection;
  }

  Server server;
};

}  // namespace cattery::test
