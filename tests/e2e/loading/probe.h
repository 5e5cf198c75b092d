#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "tests/support/server.h"

// Apps that answer questions about their own class loader: see tests/fixtures/loading.
namespace cattery::test {

War probe_war();

// The class file of an empty, public Runnable called `name`.
std::string blank_class(std::string_view name);
// A jar of such classes.
Jar blanks(std::initializer_list<std::string_view> names);

// One server for all the tests that need none of their own; each deploys apps of its own names.
// probe.cpp has its configuration and its lib/.
const Server& shared_server();

// Puts the fixtures that belong in lib/ there.
void add_witness(const Server& server);

// These values of a JSON object, with spaces between them. Strings have no quotes.
std::string words_of(const boost::json::value& object, std::initializer_list<const char*> keys);

class App {
 public:
  App(std::string name, const War& war, const Server& server = shared_server());

  // The result of a fixture's method, such as "Classes.origin", or its exception, as text.
  std::string ask(std::string_view method, std::string_view argument = "") const;
  void reload() const;
  void undeploy() const;
  // Undeploys it, and says whether all its generations were collected.
  bool unloads() const;
  // The name of its present loader.
  std::string loader() const;

 private:
  std::string name_;
  const Server& server_;
};

}  // namespace cattery::test
