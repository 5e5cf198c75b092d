#include <boost/algorithm/string/replace.hpp>

#include "tests/e2e/hardening/app.h"
#include "tests/support/raw_zip.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

// On a server with no locale, and with an awkward home.
class Ordinary : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    server = std::make_unique<Server>("my home (ü) 100% #1");
    server->launch({"LANG=C", "LC_ALL=C"});
  }
  static void TearDownTestSuite() { server.reset(); }

  void SetUp() override {
    app.write_folder(folder);
    server->deploy("clean", app);
  }

  static std::string seen_of(const std::string& name) {
    std::string seen;
    for (const char* path : {"/do/files", "/men%C3%BC/caf%C3%A9.txt",
                             "/do/resource?name=%C3%A4.txt", "/do/resource?name=%C3%B6.txt"}) {
      seen += server->get("/" + name + path).body + "\n";
    }
    return seen;
  }

  static void expect_same_app(const std::string& war, const std::string& how) {
    const Response deployed = server->admin("PUT", "/api/apps/other", war);
    ASSERT_LT(deployed.status, 300) << how << deployed;
    EXPECT_EQ(seen_of("other"), seen_of("clean")) << how;
  }

  std::vector<Raw> entries(const std::function<void(std::string&)>& rename) const {
    std::vector<Raw> all;
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
      if (fs::is_directory(file)) continue;
      rename(all.emplace_back(file.lexically_relative(folder), read_file(file)).name);
    }
    return all;
  }

  std::string refusal() const {
    return server->admin("PUT", "/api/apps/other", shell(folder, "zip -qr - . | cat")).body;
  }

  static inline std::unique_ptr<Server> server;
  const War app = plain_app()
                      .web_xml("")
                      .file("menü/café.txt", "coffee")
                      .file("menü/index.html", "welcome")
                      .file("größe.jsp", "<%= 6 * 7 %>")
                      .file("WEB-INF/classes/ä.txt", "loose")
                      .lib("bücher 1.jar", Jar().file("ö.txt", "packed"));
  TempDir temp;
  fs::path folder = temp / "shop";
};

TEST_F(Ordinary, NamesNeedNotBeAscii) {
  EXPECT_THAT(seen_of("clean"),
              AllOf(HasSubstr("/menü/café.txt=6"), testing::EndsWith("\ncoffee\nloose\npacked\n")));
  EXPECT_EQ(server->get("/clean/gr%C3%B6%C3%9Fe.jsp").body, "42");
  EXPECT_LT(server->admin("PUT", "/api/apps/b%C3%BCro%202", app.bytes()).status, 300);
  EXPECT_EQ(seen_of("b%C3%BCro%202"), seen_of("clean"));
}

TEST_F(Ordinary, EveryToolGivesTheSameApp) {
  for (const char* tool :
       {"zip -qr ../w .", "zip -qr0 ../w .", "zip -qr9D ../w .", "zip -qr -fz ../w .",
        "zip -qr - . | cat > ../w.zip", "zip -qr -Z bzip2 ../w .", "echo note | zip -qrz ../w .",
        "jar -cMf ../w.zip .", "jar -c0Mf ../w.zip .", "cmake -E tar cf ../w.zip --format=zip .",
        "(echo '#!/bin/sh'; zip -qr - . | cat) > ../w.zip"}) {
    fs::remove(temp / "w.zip");
    shell(folder, tool);
    expect_same_app(read_file(temp / "w.zip"), tool);
  }
}

TEST_F(Ordinary, NamesMayBeAsWindowsWritesThem) {
  expect_same_app(raw_zip(entries([](std::string& name) {
                    for (const auto& [letter, code] : {std::pair{"ü", "\x81"},
                                                       {"é", "\x82"},
                                                       {"ä", "\x84"},
                                                       {"ö", "\x94"},
                                                       {"ß", "\xe1"},
                                                       {"/", "\\"}}) {
                      boost::replace_all(name, letter, code);
                    }
                  })),
                  "code page 437, with backslashes");
}

TEST_F(Ordinary, WhatDesktopsAddIsLeftOut) {
  for (const char* litter :
       {".DS_Store", "__MACOSX/WEB-INF/._web.xml", "WEB-INF/lib/._a.jar", "WEB-INF/._a.tld",
        "WEB-INF/classes/._A.class", "menü/Thumbs.db", "WEB-INF/classes/desktop.ini"}) {
    write_file(folder / litter, "litter");
  }
  expect_same_app(shell(folder, "zip -qr - . | cat"), "litter");
  fs::create_directory_symlink(folder, server->home() / "webapps/littered");
  EXPECT_TRUE(eventually([&] { return seen_of("littered") == seen_of("clean"); }));
  server->admin("DELETE", "/api/apps/littered");
}

TEST_F(Ordinary, ALinkInsideTheArchiveGivesItsFile) {
  shell(folder, "ln -sf ../index.html menü/index.html");
  expect_same_app(shell(folder, "zip -qry ../w . && cat ../w.zip"), "a link");
}

TEST_F(Ordinary, TheDropFolderTakesCapitalsAndLinks) {
  app.write(server->home() / "webapps/Loud.WAR");
  app.write(temp / "release 7.zip");
  fs::create_symlink(temp / "release 7.zip", server->home() / "webapps/linked.war");
  for (const std::string name : {"Loud", "linked"}) {
    EXPECT_TRUE(eventually([&] { return seen_of(name) == seen_of("clean"); })) << name;
    server->admin("DELETE", "/api/apps/" + name);
  }
}

TEST_F(Ordinary, MoreThan65535EntriesFit) {
  std::vector<Raw> many(70'000);
  for (std::size_t i = 0; i < many.size(); ++i) many[i] = {std::to_string(i), std::to_string(i)};
  server->deploy("other", plain_app().file("WEB-INF/lib/many.jar", raw_zip(many, "", true)));
  EXPECT_EQ(server->get("/other/do/resource?name=69999").body, "69999");
}

TEST_F(Ordinary, AWrongLayoutIsNamed) {
  EXPECT_THAT(
      server->admin("PUT", "/api/apps/other", shell(temp.path(), "zip -qr - shop | cat")).body,
      HasSubstr("WEB-INF is inside the folder shop/"));
  fs::rename(folder / "WEB-INF/web.xml", folder / "WEB-INF/Web.xml");
  EXPECT_THAT(refusal(), HasSubstr("WEB-INF/Web.xml, which counts only if spelt WEB-INF/web.xml"));
  fs::rename(folder / "WEB-INF", folder / "web-inf");
  EXPECT_THAT(refusal(), HasSubstr("web-inf, which counts only if spelt WEB-INF"));
}

// Each answer has ours, and then that of a URLClassLoader.
TEST_F(Ordinary, SignedJarsAreHeldToTheirSignatures) {
  const std::string base = "fixtures.loading.subjects.Base";
  const std::string blank = "fixtures.loading.subjects.Blank";
  Jar().classes(base).file("note.txt", "true").write(temp / "signed.jar");
  shell(
      temp.path(),
      "keytool -genkeypair -keyalg EC -alias a -dname CN=Maker -keystore keys -storepass secret && "
      "jarsigner -keystore keys -storepass secret signed.jar a");
  const auto deploy = [&] {
    server->deploy(
        "other",
        plain_app().file("WEB-INF/lib/signed.jar", read_file(temp / "signed.jar")).classes(blank));
  };
  deploy();
  EXPECT_EQ(server->get("/other/do/signers?class=" + base).body, "CN=Maker 1|CN=Maker 1");
  EXPECT_EQ(server->get("/other/do/signers?class=" + base + "&class=" + blank).body,
            "SecurityException|SecurityException");
  EXPECT_EQ(server->get("/other/do/resource?name=note.txt").body, "true");

  write_file(temp / "fixtures/loading/subjects/Base.class",
             boost::replace_first_copy(class_bytes(base), "Base.java", "Bass.java"));
  shell(temp.path(), "echo false > note.txt && zip -qrD signed.jar note.txt fixtures");
  deploy();
  EXPECT_EQ(server->get("/other/do/signers?class=" + base).body,
            "SecurityException|SecurityException");
  EXPECT_EQ(server->get("/other/do/signers?class=" + blank).body, "unsigned|unsigned");
  EXPECT_THAT(server->get("/other/do/resource?name=note.txt").body, HasSubstr("SecurityException"));

  server->admin("DELETE", "/api/apps/other");
  EXPECT_TRUE(eventually([&] {
    return std::ranges::none_of(
        fs::directory_iterator(fmt::format("/proc/{}/fd", server->pid())),
        [](const fs::path& open) {
          std::error_code closed;
          return fs::read_symlink(open, closed).native().find("signed.jar") != std::string::npos;
        });
  }));
}

}  // namespace
}  // namespace cattery::test
