#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "tests/support/server.h"

namespace cattery::test {
namespace {

using ::testing::HasSubstr;

struct BootApp {
  const char* name;
  const char* version;
};

void PrintTo(const BootApp& app, std::ostream* out) { *out << app.name; }

constexpr BootApp kBootApps[] = {
    {"boot4", "4.2.0"}, {"boot3", "3.5.16"}, {"boot4-with-tomcat", "4.2.0"}};

// The WARs are as Maven built them, and all run in one server.
class SpringBoot : public ::testing::TestWithParam<BootApp> {
 protected:
  static void SetUpTestSuite() {
    server_ = std::make_unique<Server>();
    server_->configure("core: {options: [-XX:TieredStopAtLevel=1]}").start();
  }
  static void TearDownTestSuite() { server_.reset(); }

  void SetUp() override {
    const std::string name = GetParam().name;
    std::filesystem::copy_file(build_dir() / "apps" / (name + ".war"),
                               server_->home() / "webapps" / (name + ".war"),
                               std::filesystem::copy_options::skip_existing);
    ASSERT_TRUE(eventually([] { return get("/about").status == 200; })) << server_->log();
  }

  static std::string in_app(const std::string& path) { return "/" + (GetParam().name + path); }
  static Response get(const std::string& path) { return server_->get(in_app(path)); }
  static Response post(const std::string& path, const Headers& headers = {},
                       std::string_view body = {}) {
    return server_->request("POST", in_app(path), headers, body);
  }
  static Response upload(const std::string& photo) {
    return post("/photos", {{"Content-Type", "multipart/form-data; boundary=cut"}},
                "--cut\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\nZoë\r\n"
                "--cut\r\nContent-Disposition: form-data; name=\"photo\"; filename=\"é.png\"\r\n"
                "Content-Type: image/png\r\n\r\n" +
                    photo + "\r\n--cut--\r\n");
  }
  static Connection open(const std::string& path) {
    Connection connection = server_->connect();
    connection.send("GET " + in_app(path) + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
    return connection;
  }

  static inline std::unique_ptr<Server> server_;
};

TEST_P(SpringBoot, RunsItsOwnVersionOnCattery) {
  const auto about = get("/about").json();
  EXPECT_EQ(about.at("boot"), GetParam().version);
  EXPECT_THAT(about.at("server").as_string().c_str(), HasSubstr("Cattery"));
}

TEST_P(SpringBoot, BindsPathsAndParameters) {
  EXPECT_EQ(get("/items/th%C3%A9%20vert?count=3").json(),
            boost::json::parse(R"({"item": "thé vert", "count": 3})"));
  EXPECT_EQ(get("/items/tea?count=many").status, 400);
}

TEST_P(SpringBoot, ReadsAndWritesJson) {
  const std::string order = R"({"item": "crème 🐈", "count": 2})";
  const Response response =
      post("/orders", {{"Content-Type", "application/json"}, {"Host", "shop.example:81"}}, order);
  EXPECT_EQ(response.status, 201);
  EXPECT_EQ(response.header("Content-Type"), "application/json");
  EXPECT_EQ(response.header("Location"), "http://shop.example:81" + in_app("/orders/1"));
  EXPECT_EQ(response.json(), boost::json::parse(order));
}

TEST_P(SpringBoot, TakesAnUploadWithinItsLimit) {
  EXPECT_EQ(upload(std::string(1'000'000, 'a')).json(), boost::json::parse(R"({
    "note": "Zoë", "name": "é.png", "size": 1000000, "md5": "7707d6ae4e027c70eea2a935c2296f21"})"));
  EXPECT_EQ(upload(std::string((1 << 20) + 1, 'a')).status, 413);
}

TEST_P(SpringBoot, KeepsASessionThroughAReload) {
  const Headers session{{"Cookie", post("/cart?item=tea").cookie()},
                        {"Content-Type", "application/x-www-form-urlencoded"}};
  EXPECT_EQ(post("/cart", session, "item=caf%C3%A9").body, R"(["tea","café"])");
  EXPECT_EQ(post("/cart?item=milk").body, R"(["milk"])");

  ASSERT_EQ(server_->admin("POST", "/api/apps" + in_app("/reload")).status, 200);
  EXPECT_EQ(post("/cart", session, "item=bun").body, R"(["tea","café","bun"])");

  const Response logout = post("/logout", session);
  EXPECT_EQ(logout.status, 302);
  EXPECT_THAT(logout.header("Location").value_or(""), HasSubstr(in_app("/about")));
  EXPECT_EQ(post("/cart", session, "item=jam").body, R"(["jam"])");
}

TEST_P(SpringBoot, RepliesFromAnotherThread) {
  EXPECT_THAT(get("/delivery/estimate").body, HasSubstr(R"("thread":"task-)"));

  Connection waiting = open("/delivery/wait");
  ASSERT_TRUE(eventually([] { return post("/delivery/arrive?parcel=7").body == "true"; }));
  EXPECT_EQ(waiting.receive().body, R"({"parcel":"7"})");
  EXPECT_EQ(waiting.request("GET", in_app("/delivery/lost")).status, 503);
}

TEST_P(SpringBoot, StreamsEventsAsTheyHappen) {
  Connection tracking = open("/delivery/track");
  EXPECT_THAT(tracking.receive_until("packed"), HasSubstr("text/event-stream"));
  EXPECT_EQ(post("/delivery/ship").status, 200);
  EXPECT_THAT(tracking.receive_until("\r\n0\r\n\r\n"), HasSubstr("shipped"));
}

TEST_P(SpringBoot, ShowsItsOwnErrorPages) {
  for (const auto& [path, status] :
       {std::pair{"/sold-out", 409}, {"/broken", 500}, {"/absent", 404}}) {
    const Response response = get(path);
    EXPECT_EQ(response.status, status);
    EXPECT_EQ(response.json().at("path").as_string(), in_app(path));
  }
}

TEST_P(SpringBoot, ServesItsPublicFilesOnly) {
  EXPECT_THAT(get("/").body, HasSubstr("Welcome to the shop."));
  EXPECT_EQ(get("/terms.txt").body, "No refunds.\n");
  EXPECT_EQ(get("").header("Location"), in_app("/"));
  EXPECT_EQ(get("/META-INF/MANIFEST.MF").status, 404);
}

INSTANTIATE_TEST_SUITE_P(Wars, SpringBoot, ::testing::ValuesIn(kBootApps));

}  // namespace
}  // namespace cattery::test
