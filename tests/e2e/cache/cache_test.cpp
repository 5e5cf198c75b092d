#include <set>

#include "tests/support/probe.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> files_in(const fs::path& folder, std::string_view extension = "") {
  std::set<fs::path> files;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(folder, absent)) {
    if (extension.empty() || file.extension() == extension) files.insert(file);
  }
  return files;
}

// Keeps its size and its time.
void damage(const fs::path& file) {
  const auto time = fs::last_write_time(file);
  std::string bytes = read_file(file);
  for (std::size_t at = 0; at < bytes.size(); at += 97) bytes[at] ^= 1;
  fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
  write_file(file, bytes);
  fs::last_write_time(file, time);
}

class Cache : public ProbeTest {
 protected:
  // Its classes are in a library.
  static War packed(const std::string& version, const std::string& note = "") {
    War war = probe_war(version);
    return war.lib("probe.jar", Jar().classes("fixtures.agents").file("note", note));
  }

  fs::path cache(const char* part) const { return server.home() / "work/cache" / part; }

  void restart() {
    EXPECT_EQ(server.stop(), 0);
    server.start();
  }
};

TEST_F(Cache, AppsAndGenerationsShareOneCopyOfAJar) {
  server.configure("core: {archive_after: null}").start();
  server.deploy("shop", packed("1"));
  packed("2").write_folder(webapps("folder"));
  EXPECT_TRUE(comes_to_serve("2", "/folder"));
  ASSERT_EQ(files_in(cache("jars")).size(), 1);
  EXPECT_EQ(fs::hard_link_count(*files_in(cache("jars")).begin()), 3);
  EXPECT_EQ(files_in(cache("scans")).size(), 1);

  server.deploy("shop", packed("3", "another jar of the same name"));
  EXPECT_EQ(files_in(cache("jars")).size(), 2);
  EXPECT_EQ(server.get("/shop/").body, "as-built");
  EXPECT_EQ(server.get("/folder/").body, "as-built");
}

TEST_F(Cache, AnAppMayHaveJarsOfItsOwn) {
  server.configure("deploy: {share_jars: false}").start().deploy("shop", packed("1"));
  EXPECT_EQ(
      fs::hard_link_count(server.home() / "work/generations/shop-1/root/WEB-INF/lib/probe.jar"), 1);
}

TEST_F(Cache, WhatIsDamagedOrGoneIsMadeAgain) {
  server.configure("core: {archive_after: null}").start().deploy("shop", packed("1"));
  const fs::path jar = *files_in(cache("jars")).begin();
  const std::string whole = read_file(jar);
  EXPECT_EQ(server.stop(), 0);
  damage(jar);
  damage(*files_in(cache("scans")).begin());
  server.start();
  EXPECT_EQ(server.get("/shop/").body, "as-built");
  EXPECT_EQ(read_file(jar), whole);

  fs::remove_all(server.home() / "work/cache");
  EXPECT_EQ(call("reload").status, 200);
  EXPECT_EQ(server.get("/shop/").body, "as-built");
}

TEST_F(Cache, WhatNoAppUsesGoes) {
  server.configure("core: {archive_after: 200ms, options: ['-Xshare:off']}").start();
  server.deploy("shop", packed("1"));
  server.deploy("other", packed("1", "other"));
  EXPECT_EQ(server.admin("DELETE", "/api/apps/other").status, 200);
  EXPECT_TRUE(eventually(
      [&] { return files_in(cache("jars")).size() == 1 && files_in(cache("scans")).size() == 1; }));
  EXPECT_FALSE(fs::exists(cache("classes")));
  EXPECT_EQ(server.get("/shop/").body, "as-built");
}

TEST_F(Cache, AMountedJarChangesNoOtherAppsCopy) {
  Jar().file("note", "mounted").write(server.home() / "mounted.jar");
  server.configure("core: {archive_after: null}").start().deploy("shop", packed("1"));
  const std::string whole = read_file(*files_in(cache("jars")).begin());
  server.deploy("other", packed("2").file("META-INF/context.xml", R"(<Context><Resources>
    <PreResources className="org.apache.catalina.webresources.FileResourceSet" base="mounted.jar"
                  webAppMount="/WEB-INF/lib/probe.jar"/></Resources></Context>)"));
  EXPECT_EQ(server.get("/other/").status, 404);
  EXPECT_EQ(read_file(*files_in(cache("jars")).begin()), whole);
}

class ClassArchive : public Cache {
 protected:
  ClassArchive() {
    Jar()
        .classes("fixtures.agents.agent")
        .file("META-INF/MANIFEST.MF",
              "Premain-Class: fixtures.agents.agent.Rewriter\nCan-Retransform-Classes: true\n")
        .write(server.home() / "agent.jar");
    server.allow_many_local_references();
  }

  void configure(std::string_view more = "") {
    server.configure(
        fmt::format("core: {{archive_after: 500ms, options: ['-Xlog:class+load:file={}'], {}}}",
                    (server.home() / "loads").string(), more));
  }

  bool is_archived(const std::string& name) const {
    return read_file(server.home() / "loads").find(name + " source: shared") != std::string::npos;
  }

  void make_archive() {
    server.start().deploy("shop", packed("1"));
    ASSERT_TRUE(server.logs("The class archive is ready"));
  }
};

TEST_F(ClassArchive, ARestartLoadsTheServersAndTheAppsClassesFromItAndCanUnloadThem) {
  configure();
  make_archive();
  EXPECT_FALSE(is_archived("fixtures.deploy.Life"));
  restart();
  EXPECT_EQ(version(), "1");
  EXPECT_TRUE(is_archived("fixtures.deploy.Life"));
  EXPECT_TRUE(is_archived("cattery.servlet.Application"));

  server.deploy("shop", packed("2"));
  EXPECT_EQ(version(), "2");
  EXPECT_TRUE(eventually([&] {
    return server.admin("POST", "/api/retired/collect").json().at(0).at("state") == "unloaded";
  }));
}

TEST_F(ClassArchive, AChangedClassRunsAsItIsNow) {
  configure();
  make_archive();
  EXPECT_EQ(server.stop(), 0);
  std::string till = class_bytes("fixtures.agents.Till");
  till.replace(till.find("as-built"), 8, "as-fixed");
  probe_war("2")
      .file("WEB-INF/classes/fixtures/agents/Till.class", till)
      .classes("fixtures.agents.Till$Sale")
      .write(webapps("shop.war"));
  server.start();
  EXPECT_EQ(server.get("/shop/").body, "as-fixed");
  EXPECT_TRUE(is_archived("fixtures.deploy.Life"));
}

TEST_F(ClassArchive, ADamagedOneIsIgnoredAndReplaced) {
  configure();
  make_archive();
  EXPECT_EQ(server.stop(), 0);
  damage(*files_in(cache("classes"), ".jsa").begin());
  server.start();
  EXPECT_EQ(version(), "1");
  EXPECT_FALSE(is_archived("fixtures.deploy.Life"));
  ASSERT_TRUE(server.logs("The class archive is ready"));
  EXPECT_EQ(files_in(cache("classes"), ".jsa").size(), 1);
  restart();
  EXPECT_TRUE(is_archived("fixtures.deploy.Life"));
}

TEST_F(ClassArchive, OneForOtherJvmOptionsIsReplaced) {
  configure();
  make_archive();
  const std::set<fs::path> first = files_in(cache("classes"), ".jsa");
  server.configure("core: {archive_after: 500ms, options: ['-XX:+UseSerialGC']}");
  restart();
  EXPECT_EQ(version(), "1");
  ASSERT_TRUE(server.logs("The class archive is ready"));
  EXPECT_NE(files_in(cache("classes"), ".jsa"), first);
}

TEST_F(ClassArchive, ItIsMadeAndUsedBesideAnAgent) {
  configure("agents: [agent.jar=as-woven]");
  make_archive();
  restart();
  EXPECT_EQ(server.get("/shop/").body, "as-woven");
  EXPECT_TRUE(is_archived("fixtures.deploy.Life"));
}

}  // namespace
}  // namespace cattery::test
