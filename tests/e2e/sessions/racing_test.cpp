#include "tests/e2e/sessions/scene.h"

namespace cattery::test {
namespace {

// A request that began in generation 1 is still running while generation 2 serves.
class Racing : public SharedScene {
 protected:
  PausedRequest straddle(const std::string& before, const std::string& after) {
    PausedRequest old = scene.pause(before, after);
    scene.admin("reload");
    return old;
  }

  // At once, and again when the old generation has handed on all that it had.
  void expect_for_good(const std::string& steps, const std::string& result, int retired = 1) {
    EXPECT_EQ(scene.run(steps), result);
    scene.await_unloaded(retired);
    EXPECT_EQ(scene.run(steps), result);
  }

  int conflicts() const { return scene.logged("the session attribute"); }
};

INSTANTIATE_TEST_SUITE_P(Sessions, Racing, testing::Values("overlap"), strategy_name);

TEST_P(Racing, BothSidesKeepTheirChanges) {
  scene.run("create,add:old:0,add:new:0,set:a:0,set:b:0,set:kept:0");
  PausedRequest old = straddle("hold:old", "add-held:1,set:x:1,remove:a,generation");
  EXPECT_EQ(scene.run("add:new:2,set:y:2,remove:b,generation"), "2");
  EXPECT_EQ(scene.finish(old), "1");
  expect_for_good("names,get:old,get:new", "[kept, new, old, x, y] [0, 1] [0, 2]");
  EXPECT_EQ(conflicts(), 0);
}

TEST_P(Racing, AnAsyncRequestKeepsItsChangesToo) {
  scene.run("create,add:cart:tea");
  PausedRequest old = straddle("async", "add:cart:jam");
  scene.run("set:user:ann");
  scene.finish(old);
  expect_for_good("get:cart,get:user", "[tea, jam] ann");
}

TEST_P(Racing, EachSideReadsWhatTheOtherHasFinished) {
  scene.run("create,count");
  PausedRequest old = straddle("count", "count,add:cart:old");
  EXPECT_EQ(scene.run("count,add:cart:new"), "3");
  PausedRequest later = scene.pause("", "count,add:cart:later");
  EXPECT_EQ(scene.finish(old), "2 4");
  EXPECT_EQ(scene.finish(later), "5");
  expect_for_good("get:count,get:cart", "5 [new, old, later]");
  EXPECT_EQ(conflicts(), 0);
}

TEST_P(Racing, AResponseThatArrivedEarlyIsNotAheadOfItsSession) {
  scene.run("create,add:cart:tea");
  PausedRequest old = straddle("", "add:cart:jam,close,pause:after-close");
  EXPECT_EQ(scene.run("get:cart"), "[tea]");
  scene.finish(old);
  EXPECT_EQ(scene.run("get:cart,add:cart:bun"), "[tea, jam]");
  write_file(server().home() / "after-close", "");
  expect_for_good("get:cart", "[tea, jam, bun]");
}

TEST_P(Racing, TheLaterEndWinsAnAttributeThatBothChanged) {
  scene.run("create,add:cart:tea");
  PausedRequest old = straddle("hold:cart", "add-held:old");
  scene.run("add:cart:new,set:other:new");
  scene.finish(old);
  expect_for_good("get:cart,get:other", "[tea, old] new");
  EXPECT_EQ(scene.logged("the session attribute \"cart\" was changed by two generations"), 1);
}

TEST_P(Racing, ReadingAndSettingBackIsNoChange) {
  scene.run("create,add:cart:tea");
  PausedRequest old = straddle("", "touch:cart,remove:absent");
  PausedRequest later = scene.pause("add:cart:jam,set:absent:no", "generation");
  scene.finish(old);
  scene.finish(later);
  expect_for_good("get:cart,get:absent", "[tea, jam] no");
  EXPECT_EQ(conflicts(), 0);
}

TEST_P(Racing, SharingOutlastsAMerge) {
  scene.run("create,add:user:ann,nest:cart:user");
  PausedRequest old = straddle("", "add:cart:tea");
  EXPECT_EQ(scene.run("nests:cart:user"), "true");
  scene.finish(old);
  expect_for_good("nests:cart:user,get:cart", "true [[ann], tea]");
}

TEST_P(Racing, NothingIsPassivatedUnderARequest) {
  scene.run("create,set:user:ann,make:it:listener");
  PausedRequest old = straddle("", "get:it");
  scene.run("set:user:lee");
  EXPECT_EQ(scene.finish(old), "active-0");
  expect_for_good("get:it,get:user", "active-1 lee");
  EXPECT_EQ(scene.events(), "1 created, 1 passivated, 2 activated for lee");
}

TEST_P(Racing, ALogoutInTheNewGenerationHolds) {
  scene.run("create,set:user:ann");
  PausedRequest old = straddle("", "set:user:back,exists");
  scene.run("invalidate");
  EXPECT_EQ(scene.finish(old), "invalid false");
  expect_for_good("exists", "false");
  EXPECT_EQ(scene.events(), "1 created, 2 destroyed ann");
}

TEST_P(Racing, ALogoutInTheOldGenerationHolds) {
  scene.run("create,set:user:ann");
  PausedRequest old = straddle("", "invalidate");
  scene.run("set:user:lee");
  PausedRequest later = scene.pause("", "set:user:back");
  scene.finish(old);
  EXPECT_EQ(scene.finish(later), "invalid");
  expect_for_good("exists", "false");
  scene.admin("reload");
  EXPECT_EQ(scene.run("exists"), "false");
  EXPECT_EQ(scene.events(), "1 created, 1 destroyed lee");
}

TEST_P(Racing, AnIdThatTheNewGenerationRetiredStaysRetired) {
  scene.run("create");
  const std::string retired = scene.cookie;
  PausedRequest old = straddle("", "set:late:yes");
  scene.run("rotate");
  const std::string current = std::exchange(scene.cookie, retired);
  EXPECT_EQ(scene.run("exists"), "false");
  scene.finish(old);
  expect_for_good("exists", "false");
  scene.cookie = current;
  EXPECT_EQ(scene.run("get:late"), "yes");
}

TEST_P(Racing, AnIdThatTheOldGenerationRetiredStaysRetired) {
  scene.run("create");
  const std::string retired = scene.cookie;
  PausedRequest old = straddle("", "rotate,limit:555");
  scene.run("set:user:ann");
  scene.finish(old);
  const std::string current = std::exchange(scene.cookie, retired);
  expect_for_good("exists", "false");
  scene.cookie = current;
  EXPECT_THAT(scene.run("get:user,times"), testing::MatchesRegex("ann [0-9]+/555"));
}

TEST_P(Racing, AnOldRequestMayCreateASessionAfterTheSwap) {
  PausedRequest keeps_it_running = scene.pause("", "generation");
  PausedRequest old = straddle("", "create,set:user:ann");
  scene.finish(old);
  EXPECT_EQ(scene.run("get:user,generation,set:user:lee"), "ann 2");
  scene.finish(keeps_it_running);
  expect_for_good("get:user", "lee");
}

TEST_P(Racing, ThreeGenerationsShareOneSession) {
  scene.run("create,add:all:0");
  PausedRequest first = straddle("", "set:a:1,add:all:1");
  PausedRequest second = straddle("set:b:2", "add:all:2,get:a,get:c");
  EXPECT_EQ(scene.run("set:c:3,add:all:3,get:b,generation"), "2 3");
  scene.finish(first);
  EXPECT_EQ(scene.finish(second), "1 3");
  expect_for_good("names,get:all", "[a, all, b, c] [0, 3, 1, 2]", 2);
  EXPECT_EQ(conflicts(), 0);
}

TEST_P(Racing, ASessionExpiresOnceAndWithoutTraffic) {
  scene.run("create,set:user:ann");
  PausedRequest old = straddle("", "limit:1");
  scene.run("set:user:lee");
  scene.finish(old);
  EXPECT_TRUE(server().logs(scene.app() + ": event 2 destroyed"));
  expect_for_good("exists", "false");
  EXPECT_EQ(scene.events(), "1 created, 2 destroyed lee");
}

}  // namespace
}  // namespace cattery::test
