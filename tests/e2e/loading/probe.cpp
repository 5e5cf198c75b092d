#include "tests/e2e/loading/probe.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <memory>

namespace cattery::test {
namespace {

constexpr std::string_view kConfiguration = R"(
apps:
  parent-first:
    loader: {delegation: parent-first}
  mixed-child:
    loader: {parent_first: [one], child_first: [one.deep], hidden: [two]}
  foretold:
    loader: {parent_first: [one], hidden: [two]}
  mixed-parent:
    loader: {delegation: parent-first, child_first: [one], hidden: [jakarta]}
  extra-a:
    loader: {shared: [extra]}
  extra-b:
    loader: {shared: [extra/]}
  nothing-shared:
    loader: {shared: []}
)";

std::string with_slashes(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '.', '/');
  return path;
}

// A name as a class file's constant pool holds it.
std::string constant(std::string_view name) {
  return std::string{'\1', '\0', static_cast<char>(name.size())} + with_slashes(name);
}

std::unique_ptr<Server> the_server;

class StopsTheServer : public testing::Environment {
  void TearDown() override { the_server.reset(); }
};

[[maybe_unused]] const auto* const kStopper = testing::AddGlobalTestEnvironment(new StopsTheServer);

}  // namespace

War probe_war() { return War().classes("fixtures.loading"); }

std::string blank_class(std::string_view name) {
  constexpr std::string_view kBlank = "fixtures.loading.subjects.Blank";
  std::string bytes = class_bytes(kBlank);
  return bytes.replace(bytes.find(constant(kBlank)), constant(kBlank).size(), constant(name));
}

Jar blanks(std::initializer_list<std::string_view> names) {
  Jar jar;
  for (const std::string_view name : names) {
    jar.file(with_slashes(name) + ".class", blank_class(name));
  }
  return jar;
}

void add_witness(const Server& server) {
  Jar().classes("fixtures.loading.shared").write(server.home() / "lib/witness.jar");
}

const Server& shared_server() {
  if (the_server) return *the_server;
  the_server = std::make_unique<Server>();
  const std::filesystem::path& home = the_server->home();
  add_witness(*the_server);
  blanks({"both.Thing", "lib.Thing", "one.Thing", "one.deep.Thing", "two.Thing", "two.Shared"})
      .file("everywhere.txt", "lib")
      .file("two/secret.txt", "lib")
      .write(home / "lib/things.jar");
  write_file(home / "lib/loose.txt", "loose");
  blanks({"extra.Thing"}).write(home / "extra/extra.jar");
  std::filesystem::copy(published_jar("h2-"), home / "extra");
  return the_server->configure(kConfiguration).start();
}

std::string words_of(const boost::json::value& object, std::initializer_list<const char*> keys) {
  std::string words;
  for (const char* key : keys) {
    const boost::json::value& value = object.at(key);
    words += words.empty() ? "" : " ";
    words += value.is_string() ? value.get_string().c_str() : boost::json::serialize(value);
  }
  return words;
}

App::App(std::string name, const War& war, const Server& server)
    : name_(std::move(name)), server_(server) {
  server_.deploy(name_, war);
}

std::string App::ask(std::string_view method, std::string_view argument) const {
  std::string target = fmt::format("/{}/probe/{}?of=", name_, method);
  for (const unsigned char c : argument) target += fmt::format("%{:02X}", c);
  const Response response = server_.get(target);
  EXPECT_EQ(response.status, 200) << response << server_.log();
  return response.body;
}

void App::reload() const {
  EXPECT_EQ(server_.admin("POST", "/api/apps/" + name_ + "/reload").status, 200);
}

void App::undeploy() const { EXPECT_LT(server_.admin("DELETE", "/api/apps/" + name_).status, 300); }

bool App::unloads() const {
  undeploy();
  return eventually([this] {
    const boost::json::value retired = server_.admin("POST", "/api/retired/collect").json();
    return std::ranges::all_of(retired.as_array(), [this](const boost::json::value& each) {
      return each.at("app") != name_.c_str() || each.at("state") == "unloaded";
    });
  });
}

std::string App::loader() const {
  std::string loader = ask("Classes.loader", "fixtures.loading.Probe");
  EXPECT_THAT(loader, testing::StartsWith(name_ + " generation "));
  return loader;
}

}  // namespace cattery::test
