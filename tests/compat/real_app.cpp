#include "tests/compat/real_app.h"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <iostream>

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

std::string password_hash() {
  const CommandResult made =
      run_program({"sh", "-c", R"(echo "$1" | "$0" hash-password)", cattery_binary(), kPassword});
  if (made.exit_code != 0) throw std::runtime_error(made.err);
  return made.out.substr(0, made.out.find('\n'));
}

}  // namespace

fs::path locate_war(const std::string& war) {
  if (const char* folder = std::getenv("CATTERY_COMPAT_WARS"); folder && *folder) {
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (file.extension() == ".war" && file.filename().string().starts_with(war)) return file;
    }
  }
  fs::path built = build_dir() / "apps" / (war + ".war");
  if (exists(built)) return built;
  throw std::runtime_error(fmt::format(
      "NOT RUN: Maven has not supplied {0}. Put {0}.war in a folder and run scripts/compat FOLDER.",
      war));
}

RealApp::RealApp(const std::string& war, std::string name)
    : war_(locate_war(war)), name_(std::move(name)) {
  std::cout << "Deploying " << war_.string() << '\n' << std::flush;
}

void RealApp::start(const std::vector<std::string>& properties, const std::string& roles) {
  fs::create_directory(in_home("tmp"));
  std::string yaml = fmt::format(R"(
core:
  options:
  - -XX:TieredStopAtLevel=1
  - -Xlog:class+unload=info:file={0}/unloaded.log
  - -Djava.io.tmpdir={0}/tmp
  - -Duser.home={0}
)",
                                 server.home().string());
  for (const std::string& property : properties) yaml += fmt::format("  - -D{}\n", property);
  if (!roles.empty()) {
    yaml += fmt::format("security: {{users: {{{}: {{password: '{}', roles: [{}]}}}}}}", kUser,
                        password_hash(), roles);
  }
  server.configure(yaml).start();
}

boost::json::value RealApp::deploy() const {
  const Response response = server.admin("PUT", "/api/apps/" + name_, read_file(war_));
  if (response.status != 201) throw std::runtime_error("The deploy failed: " + response.body);
  return response.json();
}

void RealApp::expect_to_unload(const std::string& own_class) const {
  EXPECT_EQ(server.admin("DELETE", "/api/apps/" + name_).status, 200);
  const boost::json::value retired = server.admin("POST", "/api/retired/collect").json();
  ASSERT_FALSE(retired.as_array().empty());
  for (const boost::json::value& generation : retired.as_array()) {
    ASSERT_EQ(generation.at("state"), "unloaded") << boost::json::serialize(generation);
  }
  EXPECT_NE(read_file(in_home("unloaded.log")).find("unloading class " + own_class + " "),
            std::string::npos)
      << own_class << " was not unloaded";
}

}  // namespace cattery::test
