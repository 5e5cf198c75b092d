#include "tests/e2e/patch/shop.h"

#include <fmt/core.h>

namespace cattery::test {

std::map<std::string, std::string> Shop::compile() const {
  const std::string source =
      fmt::format(R"(package shop;
    import {api}.servlet.annotation.*;
    import {api}.servlet.http.*;
    import java.util.concurrent.atomic.*;

    @WebServlet("{path}")
    public class Front extends HttpServlet {{
      private final AtomicInteger count = new AtomicInteger();

      protected void doGet(HttpServletRequest in, HttpServletResponse out) throws java.io.IOException {{
        out.getWriter().print(in.getParameter("late") != null ? Late.version()
            : Till.version() + " " + count.incrementAndGet() + " " + Till.greeting);
      }}
    }}
    class Late {{ static int version() {{ return {version}; }} }}
    class Till {supertypes} {{
      static String greeting = "{greeting}";
      {modifiers} static int version() {{ return {version}; }}
      {members}
    }})",
                  fmt::arg("api", api), fmt::arg("path", path), fmt::arg("version", version),
                  fmt::arg("supertypes", supertypes), fmt::arg("greeting", greeting),
                  fmt::arg("modifiers", modifiers), fmt::arg("members", members));
  static std::map<std::string, std::map<std::string, std::string>> compiled;
  std::map<std::string, std::string>& classes = compiled[source];
  if (!classes.empty()) return classes;

  const TempDir folder;
  write_file(folder / "Front.java", source);
  const CommandResult javac =
      run_program({"javac", "-J-XX:TieredStopAtLevel=1", "--release", "17", "-d", folder.path(),
                   "-cp", published_jar(api + ".servlet-api-"), folder / "Front.java"});
  if (javac.exit_code != 0) throw std::runtime_error(javac.err);
  for (const auto& file : std::filesystem::directory_iterator(folder / "shop")) {
    classes["shop/" + file.path().filename().string()] = read_file(file);
  }
  return classes;
}

War Shop::war() const {
  War war;
  for (const auto& [name, bytes] : compile()) war.file("WEB-INF/classes/" + name, bytes);
  return war;
}

std::string Shop::jar() const {
  Jar jar;
  for (const auto& [name, bytes] : compile()) jar.file(name, bytes);
  return jar.bytes();
}

std::vector<std::string> PatchTest::patched() const {
  const boost::json::value app = status();
  std::vector<std::string> names;
  for (const auto& each : app.at("patches").as_array()) {
    names.emplace_back(each.at("class").as_string());
  }
  return names;
}

}  // namespace cattery::test
