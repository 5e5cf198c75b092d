#include <yaml-cpp/yaml.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/json.hpp>
#include <set>
#include <valijson/adapters/boost_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "tests/support/probe.h"

namespace cattery::test {
namespace {

namespace json = boost::json;

// Each object is closed, so that a field which the description lacks is a failure too.
json::value strict_json(const YAML::Node& node) {
  if (node.IsNull()) return nullptr;
  if (node.IsScalar()) {
    const bool is_flag = node.Scalar() == "true" || node.Scalar() == "false";
    return is_flag ? json::value(node.as<bool>()) : json::value(node.Scalar());
  }
  json::array items;
  json::object members;
  for (const auto& each : node) {
    if (node.IsSequence()) items.push_back(strict_json(each));
    if (node.IsMap()) members[each.first.Scalar()] = strict_json(each.second);
  }
  if (members.contains("properties")) members["additionalProperties"] = false;
  return node.IsMap() ? json::value(members) : json::value(items);
}

class OpenApi : public ProbeTest {
 protected:
  void SetUp() override {
    Jar().classes("fixtures.explain.shared").write(server.home() / "lib/shelf.jar");
    server.configure("unload: {collect_after: null}").start();
    const std::string served = server.admin("GET", "/api/openapi.yaml").body;
    EXPECT_EQ(served, read_file(source_dir() / "docs/openapi.yaml"));
    description = strict_json(YAML::Load(served));
  }

  std::set<std::string> described() const {
    std::set<std::string> all;
    for (const auto& [path, item] : description.at("paths").as_object()) {
      for (const auto& [method, operation] : item.as_object()) {
        if (method != "parameters") all.insert(upper(method) + " " + std::string(path));
      }
    }
    return all;
  }

  static std::string upper(std::string text) {
    for (char& c : text) c = static_cast<char>(std::toupper(c));
    return text;
  }

  static std::string target_of(std::string path, const std::string& app, const std::string& type) {
    boost::replace_first(path, "{name}", app);
    return boost::replace_first_copy(path, "{class}", type);
  }

  void expect_as_described(const std::string& method, const std::string& path,
                           const Response& response) {
    SCOPED_TRACE(fmt::format("{} {} {} {}", method, path, response.status, response.body));
    const json::value* answer = description.at("paths")
                                    .at(path)
                                    .at(method)
                                    .at("responses")
                                    .as_object()
                                    .if_contains(std::to_string(response.status));
    ASSERT_NE(answer, nullptr);
    if (const json::value* reference = answer->as_object().if_contains("$ref")) {
      answer = &description.at_pointer(reference->as_string().subview(1));
    }
    std::string type = response.header("Content-Type").value_or("");
    type = type.substr(0, type.find(';'));
    const json::value root{{"allOf", json::array{answer->at("content").at(type).at("schema")}},
                           {"components", description.at("components")}};
    valijson::Schema schema;
    valijson::SchemaParser().populateSchema(valijson::adapters::BoostJsonAdapter(root), schema);
    const json::value body = type.ends_with("json") ? response.json() : json::value(response.body);
    valijson::ValidationResults results;
    valijson::Validator().validate(schema, valijson::adapters::BoostJsonAdapter(body), &results);
    for (const auto& error : results) {
      ADD_FAILURE() << testing::PrintToString(error.context) << error.description;
    }
    if (response.status < 300) succeeded.insert(upper(method) + " " + path);
  }

  void check(int status, const std::string& method, const std::string& path,
             const std::string& app = "shop", const std::string& body_or_class = "") {
    const Response response = server.admin(upper(method), target_of(path, app, body_or_class),
                                           method == "get" ? "" : body_or_class);
    EXPECT_EQ(response.status, status) << response;
    expect_as_described(method, path, response);
  }

  json::value description;
  std::set<std::string> succeeded;
};

TEST_F(OpenApi, DescribesExactlyTheServersCallsAndWhichNeedTheToken) {
  std::set<std::string> calls{"GET /healthz", "GET /readyz"};
  const json::value listed = server.admin("GET", "/api").json();
  for (const json::value& call : listed.as_array()) {
    calls.insert(fmt::format("{} {}", call.at("method").as_string().c_str(),
                             call.at("path").as_string().c_str()));
  }
  EXPECT_EQ(described(), calls);

  for (const auto& [path, item] : description.at("paths").as_object()) {
    for (const auto& [method, operation] : item.as_object()) {
      if (method == "parameters") continue;
      const Response response =
          Connection(server.admin_port()).request(upper(method), target_of(path, "shop", "a.B"));
      EXPECT_EQ(response.status, operation.as_object().contains("security") ? 200 : 401) << path;
      expect_as_described(method, path, response);
    }
  }
}

TEST_F(OpenApi, EachCallAnswersAsDescribed) {
  const std::string app = "/api/apps/{name}";
  const std::string late = "fixtures.deploy.Probe$Late";
  const War war = probe_war("1")
                      .classes("fixtures.explain")
                      .lib("a.jar", Jar().file("a/B.class", "one"))
                      .lib("b.jar", Jar().file("a/B.class", "another"));
  check(201, "put", app, "shop", war.bytes());
  check(409, "post", app + "/rollback");
  server.get("/shop/thread");
  check(200, "put", app, "shop%23%232", probe_war("2").bytes());
  check(422, "put", app, "shop%23%233", "no zip");
  check(400, "put", app, "%23", war.bytes());
  check(200, "post", app + "/stop");
  check(409, "get", app + "/classes");
  for (const char* verb : {"/start", "/reload", "/rollback"}) {
    check(200, "post", app + verb);
    check(404, "post", app + verb, "none");
  }
  check(200, "post", app + "/patch", "shop",
        boost::replace_first_copy(class_bytes(late), "%1$s", "%s!!"));
  check(400, "post", app + "/patch", "shop", "no class");
  check(200, "get", app + "/classes/{class}", "shop", "a.B");
  check(404, "get", app + "/classes/{class}", "shop", "a/none.txt");
  check(404, "get", app + "/classes/{class}", "none", "a.B");

  Connection trace(server.admin_port());
  trace.send("GET /api/apps/shop/trace HTTP/1.0\r\nAuthorization: Bearer " + server.token() +
             "\r\n\r\n");
  const std::string type = "application/x-ndjson";
  EXPECT_THAT(trace.receive_until("\r\n\r\n"), testing::HasSubstr(type));
  version();
  for (std::string line; line.find(R"("load")") == std::string::npos;) {
    line = trace.receive_until("\n");
    expect_as_described("get", app + "/trace", {200, {{"Content-Type", type}}, line});
  }

  check(200, "post", "/api/retired/collect");
  for (const char* path :
       {"/healthz", "/readyz", "/metrics", "/api", "/api/openapi.yaml", "/api/apps",
        "/api/apps/{name}", "/api/apps/{name}/classes", "/api/loaders", "/api/retired"}) {
    check(200, "get", path);
  }
  check(200, "delete", app, "shop%23%232");
  check(200, "delete", app);
  check(404, "get", app);
  EXPECT_EQ(succeeded, described());
}

}  // namespace
}  // namespace cattery::test
