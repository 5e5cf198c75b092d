#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/server.h"

namespace cattery::test {

// A server with the library of tests/fixtures/leaks/shared, and the app "judge", which stays.
class LeakScene : public testing::Test {
 protected:
  void start(const std::string& yaml = "");
  static War war();
  int java_version() const;

  // Has `app` do a step of Planter's, which must succeed.
  void step(const std::string& app, const std::string& step,
            const std::string& argument = "") const;
  // Deploys `app`, plants the leak, undeploys and settles. Returns the retired generation.
  boost::json::value plant_and_retire(const std::string& app, const std::string& leak) const;
  // "collected" or "alive", by the judge's own weak reference.
  std::string loader_of(const std::string& app) const;

  Server server;
};

// What a repair's reports say, a line each.
std::string reports_of(const boost::json::value& retired, const std::string& repair);

struct Leak {
  std::string fixture;   // A class in fixtures.leaks, such as "OwnThreads$Sleeping".
  std::string repair;    // What the loader stays without.
  std::string reported;  // A part of what that repair says.
  // On the other JDKs, the loader goes even without the repair.
  int first_leaking_jdk = 17;
  int last_leaking_jdk = 999;
  // Unless this is set: some updates of the earlier JDKs then have the leak too.
  bool is_backported = false;
};

void PrintTo(const Leak& leak, std::ostream* out);
std::string leak_name(const testing::TestParamInfo<Leak>& info);

class EachLeak : public LeakScene, public testing::WithParamInterface<Leak> {};

}  // namespace cattery::test
