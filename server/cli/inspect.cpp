#include "server/cli/inspect.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <optional>

#include "loaders/archive/zip.h"
#include "loaders/classfile/describe.h"
#include "loaders/classfile/names.h"
#include "server/http/open_file.h"

namespace cattery::cli {
namespace {

struct FoundClass {
  std::string source;
  std::string bytes;
};

std::optional<FoundClass> find_entry(const archive::Zip& zip, const std::string& label,
                                     const std::string& path) {
  // Of two entries with one name, the later counts.
  for (std::size_t index = zip.entries().size(); index-- > 0;) {
    if (zip.entries()[index].name != path) continue;
    return FoundClass{fmt::format("{}!/{}", label, path), zip.read(index)};
  }
  return std::nullopt;
}

std::optional<FoundClass> find_in_library(const archive::Zip& war, std::size_t index,
                                          const std::string& path) {
  const std::string label = war.file().string() + "!/" + war.entries()[index].name;
  const http::OpenFile memory(::memfd_create("jar", MFD_CLOEXEC));
  const std::string copy = fmt::format("/proc/self/fd/{}", memory.get());
  std::ofstream(copy, std::ios::binary) << war.read(index);
  if (!archive::is_complete_zip(copy)) {
    throw std::runtime_error(label + " is not a whole jar. Build the WAR again.");
  }
  return find_entry(archive::Zip(copy), label, path);
}

// In the order in which an app's loader searches.
FoundClass find_in_archive(const std::filesystem::path& file, const std::string& name) {
  const archive::Zip zip(file);
  const std::string path = name.ends_with(".class") ? name : classfile::path_of(name);
  for (const char* folder : {"WEB-INF/classes/", ""}) {
    if (auto found = find_entry(zip, file, folder + path)) return *found;
  }
  std::map<std::string, std::size_t> libraries;
  for (std::size_t index = 0; index < zip.entries().size(); ++index) {
    const std::filesystem::path entry = zip.entries()[index].name;
    if (entry.parent_path() == "WEB-INF/lib" && entry.extension() == ".jar") {
      libraries[entry] = index;
    }
  }
  for (const auto& [entry, index] : libraries) {
    if (auto found = find_in_library(zip, index, path)) return *found;
  }
  throw std::runtime_error(fmt::format(
      "{} has no {}. Give the class with its package, and a nested one as in 'a.Outer$Inner'.",
      file.string(), path));
}

FoundClass read_class_file(const std::filesystem::path& file) {
  if (archive::is_complete_zip(file)) {
    throw std::runtime_error(file.string() + " is an archive. Name a class after it.");
  }
  std::ifstream in(file, std::ios::binary);
  if (!in || is_directory(file)) {
    throw std::runtime_error(
        fmt::format("{} cannot be read: {}.", file.string(), std::strerror(in ? EISDIR : errno)));
  }
  return {file, std::string(std::istreambuf_iterator<char>(in), {})};
}

}  // namespace

boost::json::value inspect(const std::filesystem::path& file, const std::string& name) {
  const FoundClass found = name.empty() ? read_class_file(file) : find_in_archive(file, name);
  try {
    boost::json::object whole{{"source", found.source}};
    const boost::json::value parts = classfile::describe(classfile::parse(found.bytes));
    whole.insert(parts.as_object().begin(), parts.as_object().end());
    return whole;
  } catch (const classfile::FormatError& error) {
    throw std::runtime_error(
        fmt::format("{} is not a sound class file: {}.", found.source, error.what()));
  }
}

}  // namespace cattery::cli
