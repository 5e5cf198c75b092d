#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// Jars and WARs, put together in the test that uses them. Their classes are the ones compiled from
// tests/fixtures. `classes` takes a package, such as "fixtures.hello", without its sub-packages, or
// one class, such as "fixtures.hello.Greeter", with its nested classes.
namespace cattery::test {

// The class file of a fixture, such as "fixtures.hello.Greeter".
std::string class_bytes(std::string_view name);

// A jar that pom.xml fetches for the tests or the server, by the start of its name, such as "h2-".
std::filesystem::path published_jar(std::string_view prefix);

class Zip {
 public:
  std::string bytes() const;  // It has no entries for folders.
  void write(const std::filesystem::path& path) const;
  void write_folder(const std::filesystem::path& path) const;

 protected:
  void add_classes(std::string_view package_or_class, const std::string& folder);

  std::map<std::string, std::string> entries_;
};

class Jar : public Zip {
 public:
  Jar& file(const std::string& path, std::string content);
  Jar& classes(std::string_view package_or_class);
};

class War : public Zip {
 public:
  War& file(const std::string& path, std::string content);
  War& classes(std::string_view package_or_class);
  War& lib(const std::string& name, const Jar& jar);
  War& published_lib(std::string_view prefix);
  // A Servlet 6.1 web.xml around `elements`.
  War& web_xml(std::string_view elements, std::string_view attributes = "");
};

}  // namespace cattery::test
