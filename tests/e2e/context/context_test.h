#pragma once

#include <string>

#include "tests/support/probe.h"

namespace cattery::test {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A probe with a static file, fixtures.context.Reporter, and `context` inside its <Context>.
inline War shop_war(std::string_view version, const std::string& context = "") {
  return probe_war(version, R"(
      <servlet>
        <servlet-name>report</servlet-name><servlet-class>fixtures.context.Reporter</servlet-class>
      </servlet>
      <servlet-mapping>
        <servlet-name>report</servlet-name><url-pattern>/report/*</url-pattern>
      </servlet-mapping>)")
      .classes("fixtures.context")
      .file("style.css", "static")
      .file("META-INF/context.xml", "<Context>" + context + "</Context>");
}

// `kind` is "Addr" or "CIDR".
inline std::string valve(std::string_view kind, std::string_view attributes) {
  return fmt::format("<Valve className='org.apache.catalina.valves.Remote{}Valve' {}/>", kind,
                     attributes);
}

class ContextTest : public ProbeTest {
 protected:
  fs::path context_file(const std::string& app = "shop") const {
    return server.home() / "conf/Catalina/localhost" / (app + ".xml");
  }
  std::string parameter(const std::string& name) const {
    return server.get("/shop/report/parameter?" + name).body;
  }
  std::string resource(const std::string& name) const {
    return server.get("/shop/report/resource?" + name).body;
  }
  bool comes_to_fail_with(std::string_view reason, const std::string& app = "shop") const {
    return eventually([&] { return last_error(app).find(reason) != std::string::npos; });
  }

  TempDir outside;
};

}  // namespace cattery::test
