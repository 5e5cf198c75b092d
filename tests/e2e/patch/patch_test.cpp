#include <boost/algorithm/string/replace.hpp>
#include <boost/json/array.hpp>

#include "tests/e2e/patch/shop.h"
#include "tests/support/load.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(PatchTest, SwapsUnderLoadFailNoRequestAndKeepACounter) {
  server.start().deploy("shop", Shop().war());
  const std::string model = Shop{.version = "1234"}.compile().at("shop/Till.class");
  std::atomic<int> answers = 0;
  Load load;
  for (int client = 0; client < 4; ++client) {
    const auto connection = std::make_shared<Connection>(server.connect());
    load.add("client", [connection, &answers] {
      const int version = std::stoi(body_of(connection->request("GET", "/shop/till")));
      ++answers;
      return version;
    });
  }
  for (int version = 1000; version < 1030 && load.goes_on(); ++version) {
    // The operand of sipush.
    const std::string operand{'\x11', static_cast<char>(version >> 8), static_cast<char>(version)};
    const Response response = patch(boost::replace_first_copy(model, "\x11\x04\xd2", operand));
    EXPECT_EQ(response.status, 200) << response;
    load.serving = version;
  }
  EXPECT_THAT(load.end(), ElementsAre());
  EXPECT_EQ(till(), fmt::format("1029 {} hello", answers + 1));
  EXPECT_EQ(status().at("generation"), 1);
}

TEST_F(PatchTest, ItReachesAClassThatIsNotLoadedAndLastsUntilAReload) {
  server.start().deploy("shop", Shop().war());
  EXPECT_EQ(till(), "1 1 hello");
  const boost::json::value answer = patch(Shop{.version = "2"}.jar()).json();
  EXPECT_EQ(answer.at("swapped"), (boost::json::array{"shop.Late", "shop.Till"}));
  EXPECT_EQ(answer.at("unchanged"), boost::json::array{"shop.Front"});
  EXPECT_EQ(till(), "2 2 hello");
  EXPECT_EQ(till("?late"), "2");
  EXPECT_THAT(patched(), ElementsAre("shop.Late", "shop.Till"));

  EXPECT_EQ(patch(Shop().compile().at("shop/Late.class")).status, 200);
  EXPECT_THAT(patched(), ElementsAre("shop.Till"));

  EXPECT_EQ(call("reload").status, 200);
  EXPECT_EQ(till(), "1 1 hello");
  EXPECT_THAT(patched(), ElementsAre());
  EXPECT_TRUE(eventually([&] {
    return server.admin("POST", "/api/retired/collect").json().at(0).at("state") == "unloaded";
  }));
}

TEST_F(PatchTest, ARefusalNamesWhatDiffersAndChangesNoClass) {
  server.start().deploy("shop", Shop().war());
  const std::vector<std::pair<Shop, std::string>> cases{
      {{.version = "2", .members = "long[] totals;"}, "shop.Till adds the field long[] totals"},
      {{.version = "2", .members = "void add(String item, int n) {}"},
       "adds the method void add(String, int)"},
      {{.version = "((java.util.function.IntSupplier) () -> 2).getAsInt()"},
       "adds a lambda in version"},
      {{.version = "2", .supertypes = "extends Thread"},
       "changes the superclass from java.lang.Object to java.lang.Thread"},
      {{.version = "2", .supertypes = "implements Cloneable"},
       "adds the interface java.lang.Cloneable"},
      {{.version = "2", .modifiers = "public synchronized"},
       "changes the modifiers of the method int version()"},
      {{.version = "2", .members = "class Drawer {}"}, "shop.Till$Drawer is no class of this app"},
  };
  for (const auto& [shop, cause] : cases) {
    const Response response = patch(shop.jar());
    EXPECT_EQ(response.status, 409) << response;
    EXPECT_THAT(response.body, HasSubstr(cause));
  }
  EXPECT_EQ(till(), "1 1 hello");
  EXPECT_EQ(till("?late"), "1");
  EXPECT_THAT(patched(), ElementsAre());
}

TEST_F(PatchTest, CodeThatTheVerifierRejectsChangesNoClass) {
  server.start().deploy("shop", Shop().war());
  auto classes = Shop{.version = "1234"}.compile();
  boost::replace_first(classes["shop/Till.class"], "\x04\xd2\xac", "\x04\xd2\xb0");  // areturn
  const Response response = patch(Jar()
                                      .file("Late.class", classes["shop/Late.class"])
                                      .file("Till.class", classes["shop/Till.class"])
                                      .bytes());
  EXPECT_EQ(response.status, 409);
  EXPECT_THAT(response.body, HasSubstr("verifier"));
  EXPECT_EQ(till("?late"), "1");
}

TEST_F(PatchTest, ItSaysWhatARunningAppWillNotSee) {
  server.start().deploy("shop", Shop().war());
  till();
  EXPECT_THAT(patch(Shop{.greeting = "hi", .path = "/desk"}.jar()).body,
              AllOf(HasSubstr("shop.Till changes its static initialiser"),
                    HasSubstr("shop.Front changes its annotations")));
  EXPECT_EQ(till(), "1 2 hello");
}

TEST_F(PatchTest, WhatIsNoPatchIsRefused) {
  server.start().deploy("shop", Shop().war());
  const std::string till_class = Shop().compile().at("shop/Till.class");
  for (const std::string& body :
       {std::string(), std::string("class Till {}"), till_class.substr(0, 100),
        Shop().jar().substr(0, 300), Jar().file("notes.txt", "a").bytes()}) {
    EXPECT_EQ(patch(body).status, 400) << body.size();
  }
  EXPECT_EQ(server.admin("POST", "/api/apps/other/patch", till_class).status, 404);
  call("stop");
  EXPECT_EQ(patch(till_class).status, 409);
}

TEST_F(PatchTest, AClassOfTheSharedLoaderIsNotSwapped) {
  write_file(server.home() / "lib/till.jar", Shop().jar());
  server.configure("loader: {delegation: parent-first}").start().deploy("shop", Shop().war());
  const Response response = patch(Shop{.version = "2"}.jar());
  EXPECT_EQ(response.status, 409);
  EXPECT_THAT(response.body, HasSubstr("comes from a loader above the app's"));
}

TEST_F(PatchTest, APatchForAJavaxAppIsConvertedAsTheAppWas) {
  server.start().deploy("shop", Shop{.api = "javax"}.war());
  EXPECT_EQ(till(), "1 1 hello");
  const Response response = patch(Shop{.version = "2", .api = "javax"}.jar());
  EXPECT_EQ(response.json().at("unchanged"), boost::json::array{"shop.Front"}) << response;
  EXPECT_EQ(till(), "2 2 hello");
}

TEST_F(PatchTest, TheCommandTakesFilesAndFolders) {
  server.start().deploy("shop", Shop().war());
  const TempDir folder;
  const auto classes = Shop{.version = "2"}.compile();
  write_file(folder / "Till.class", classes.at("shop/Till.class"));
  write_file(folder / "classes/shop/Late.class", classes.at("shop/Late.class"));
  write_file(folder / "classes/app.properties", "");
  const CommandResult result = run_cattery(
      {"patch", "shop", folder / "Till.class", folder / "classes", "--home", server.home()});
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(StartsWith("Swapped shop.Late.\nSwapped shop.Till.\n"),
                                HasSubstr("app.properties")));
  EXPECT_EQ(till(), "2 1 hello");

  const CommandResult missing =
      run_cattery({"patch", "shop", folder / "Gone.class", "--home", server.home()});
  EXPECT_EQ(missing.exit_code, 1);
  EXPECT_THAT(missing.err, HasSubstr("Gone.class does not exist"));
}

}  // namespace
}  // namespace cattery::test
