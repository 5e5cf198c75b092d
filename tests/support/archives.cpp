#include "tests/support/archives.h"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <stdexcept>

#include "tests/support/files.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

fs::path fixture_classes() { return build_dir() / "java/fixtures"; }

std::string with_slashes(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '.', '/');
  return path;
}

}  // namespace

std::string class_bytes(std::string_view name) {
  return read_file(fixture_classes() / (with_slashes(name) + ".class"));
}

fs::path published_jar(std::string_view prefix) {
  for (const char* folder : {"jars/test", "lib/cattery/common"}) {
    for (const auto& entry : fs::directory_iterator(build_dir() / folder)) {
      if (entry.path().filename().string().starts_with(prefix)) return entry.path();
    }
  }
  throw std::runtime_error(fmt::format("pom.xml fetches no jar called {}*", prefix));
}

std::string Zip::bytes() const {
  const TempDir folder;
  const fs::path path = folder / "zip";
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, content] : entries_) {
    zip_source_t* source = zip_source_buffer(zip, content.data(), content.size(), 0);
    const zip_int64_t index = zip_file_add(zip, name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) throw std::runtime_error(zip_strerror(zip));
    static const std::time_t time = std::time(nullptr);  // So the same jar has the same bytes.
    zip_file_set_mtime(zip, index, time, 0);
    if (name.ends_with(".jar")) zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
  }
  if (zip_close(zip) != 0) throw std::runtime_error(zip_strerror(zip));
  return read_file(path);
}

void Zip::write(const fs::path& path) const { write_file(path, bytes()); }

void Zip::write_folder(const fs::path& path) const {
  for (const auto& [name, content] : entries_) write_file(path / name, content);
}

void Zip::add_classes(std::string_view package_or_class, const std::string& folder) {
  const fs::path named = fixture_classes() / with_slashes(package_or_class);
  const bool is_package = fs::is_directory(named);
  const std::string simple_name = named.filename();
  bool found = false;
  for (const auto& entry : fs::directory_iterator(is_package ? named : named.parent_path())) {
    const std::string stem = entry.path().stem();
    if (!entry.is_regular_file()) continue;
    if (!is_package && stem != simple_name && !stem.starts_with(simple_name + "$")) continue;
    entries_[folder + entry.path().lexically_relative(fixture_classes()).string()] =
        read_file(entry.path());
    found = true;
  }
  if (!found) throw std::runtime_error(fmt::format("no fixture {}", package_or_class));
}

Jar& Jar::file(const std::string& path, std::string content) {
  entries_[path] = std::move(content);
  return *this;
}

Jar& Jar::classes(std::string_view package_or_class) {
  add_classes(package_or_class, "");
  return *this;
}

War& War::file(const std::string& path, std::string content) {
  entries_[path] = std::move(content);
  return *this;
}

War& War::classes(std::string_view package_or_class) {
  add_classes(package_or_class, "WEB-INF/classes/");
  return *this;
}

War& War::lib(const std::string& name, const Jar& jar) {
  return file("WEB-INF/lib/" + name, jar.bytes());
}

War& War::published_lib(std::string_view prefix) {
  const fs::path jar = published_jar(prefix);
  return file("WEB-INF/lib/" + jar.filename().string(), read_file(jar));
}

War& War::web_xml(std::string_view elements, std::string_view attributes) {
  return file(
      "WEB-INF/web.xml",
      fmt::format(
          R"(<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1" {}>{}</web-app>)",
          attributes, elements));
}

}  // namespace cattery::test
