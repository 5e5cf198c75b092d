#include "tests/server/descriptor/assembly.h"

#include <fmt/core.h>

#include "loaders/classpath/index.h"
#include "server/descriptor/assemble.h"
#include "tests/support/files.h"

namespace cattery::descriptor {

WebApp AssemblyTest::assembled() const {
  using classpath::ClassPathIndex;
  test::TempDir home;
  test::War(war).file("index.html", "").write_folder(home / "app");
  test::Jar(shared).file("README", "").write(home / "lib/shared.jar");
  auto lib = ClassPathIndex::of_locations({home / "lib"}, 17);
  static auto common = ClassPathIndex::of_locations({test::published_jar("jakarta.servlet-")}, 17);
  auto property = [&](const std::string& name) {
    return properties.contains(name) ? std::optional(properties.at(name)) : std::nullopt;
  };
  auto is_hidden = [](std::string_view path) { return path.starts_with("hidden/"); };
  return assemble(home / "app", *ClassPathIndex::of_app(home / "app", 17),
                  {{lib.get(), common.get()}, property, is_hidden, default_web_xmls},
                  read_context(home / "app", contexts, property));
}

std::string AssemblyTest::error() const {
  try {
    assembled();
  } catch (const std::runtime_error& failure) {
    return failure.what();
  }
  return "accepted";
}

std::string annotated(const std::string& name) { return "fixtures.descriptor.Annotated$" + name; }

std::string handled(const std::string& name) { return "fixtures.descriptor.Handled$" + name; }

test::Jar fragment(std::string_view elements, std::string_view attributes) {
  return test::Jar().file("META-INF/web-fragment.xml",
                          fmt::format("<web-fragment {}>{}</web-fragment>", attributes, elements));
}

std::string tag(std::string_view name, std::string_view content) {
  return fmt::format("<{0}>{1}</{0}>", name, content);
}

std::string declare(const std::string& kind, std::string_view name, std::string_view class_name,
                    std::string_view more) {
  return tag(kind, tag(kind + "-name", name) + tag(kind + "-class", class_name).append(more));
}

std::string map_to(const std::string& kind, std::string_view name, std::string_view pattern) {
  return tag(kind + "-mapping", tag(kind + "-name", name) + tag("url-pattern", pattern));
}

std::string param(std::string_view element, std::string_view name, std::string_view value) {
  return tag(element, tag("param-name", name) + tag("param-value", value));
}

std::string listener(std::string_view class_name) {
  return tag("listener", tag("listener-class", class_name));
}

}  // namespace cattery::descriptor
