#pragma once

#include <gmock/gmock.h>

#include <boost/json/value.hpp>
#include <string>
#include <vector>

#include "tests/support/server.h"

// WARs that fail to link, from the classes in tests/fixtures/check.
namespace cattery::test {

// The binary name of a class in Cases.java, such as "NoMethod".
std::string case_class(const std::string& name);
// With Runner and those classes of Cases.java.
War war_of_cases(const std::vector<std::string>& names);
// With this in place of the case's bytes.
void replace_case(War& war, const std::string& name, std::string bytes);
// With the case "Literal", which then names the class `internal_name`.
War war_that_names(const std::string& internal_name);
// `bytes` with one text of its constant pool changed.
std::string with_constant(std::string bytes, const std::string& from, const std::string& to);

// Those classes of Built.java, as they are there or as they are in Found.java.
Jar built(const std::vector<std::string>& names);
Jar found(const std::vector<std::string>& names);

// One error: NoSuchMethodError.
War war_with_an_error();

struct Checked {
  int exit_code = 0;
  boost::json::value json;

  // Each as "error NoSuchMethodError".
  std::vector<std::string> kinds() const;
  // Of the first finding of that kind, with its fix; empty if there is none.
  std::string text_of(std::string_view kind) const;
};

// Runs `cattery check --json` on the WAR, as shop.war.
Checked check(const War& war, const std::vector<std::string>& arguments = {});
// The same in a home with this cattery.yaml.
Checked check_with(const War& war, std::string_view yaml);

// It serves until the program ends. Its lib/ has Built's Service and Token, and it checks the app
// `strict` strictly and the app `off` not at all.
const Server& check_server();

}  // namespace cattery::test
