#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/probe.h"

// An app that each test compiles from source, as its author would.
namespace cattery::test {

// The parts of the source that a test changes.
struct Shop {
  std::string version = "1";  // What Till.version() and Late.version() return.
  std::string modifiers = "public";
  std::string supertypes = "";
  std::string members = "";
  std::string greeting = "hello";  // Set by Till's static initialiser.
  std::string path = "/till";
  std::string api = "jakarta";

  // By path, such as shop/Till.class. The servlet answers "VERSION COUNT GREETING", and with ?late
  // the version of a class that nothing else loads.
  std::map<std::string, std::string> compile() const;
  War war() const;
  std::string jar() const;
};

class PatchTest : public ProbeTest {
 protected:
  Response patch(std::string_view body) const {
    return server.admin("POST", "/api/apps/shop/patch", body);
  }
  std::string till(const std::string& query = "") const {
    return server.get("/shop/till" + query).body;
  }
  std::vector<std::string> patched() const;
};

}  // namespace cattery::test
