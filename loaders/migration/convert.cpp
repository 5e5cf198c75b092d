#include "loaders/migration/convert.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <set>

#include "loaders/archive/zip.h"
#include "loaders/classpath/cores.h"
#include "loaders/migration/cache.h"
#include "loaders/migration/content.h"
#include "loaders/migration/files.h"
#include "loaders/migration/jar.h"
#include "loaders/migration/names.h"

namespace cattery::migration {
namespace {

using std::filesystem::path;

Audience audience_of_file(const std::string& name) {
  const bool is_private = name.starts_with("WEB-INF/") || name.starts_with("META-INF/");
  return is_private ? Audience::app : Audience::visitors;
}

// Relative to `root`, and sorted.
std::vector<std::string> files_below(const path& root) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (is_regular_file(entry.symlink_status()))
      names.insert(entry.path().lexically_relative(root));
  }
  return {names.begin(), names.end()};
}

// The time stays, since browsers are told it.
void replace_content(const path& file, std::string_view bytes) {
  const auto time = last_write_time(file);
  remove(file);  // Other apps may have links to it.
  write_bytes(file, bytes);
  last_write_time(file, time);
}

Conversion convert_library(const path& root, const std::string& name, const JarCache& cache) {
  const std::string key = JarCache::key_of(root / name);
  std::optional<ConvertedJar> jar = cache.find(key);
  const bool is_cached = jar.has_value();
  if (!is_cached) {
    jar = convert_jar(root / name);
    cache.keep(key, *jar);
  }
  Conversion done;
  for (const std::string& warning : jar->warnings) {
    done.warnings.push_back(fmt::format("{}: {}", name, warning));
  }
  if (jar->bytes.empty()) return done;
  replace_content(root / name, jar->bytes);
  done.jars = 1;
  done.cached = is_cached ? 1 : 0;
  return done;
}

Conversion convert_file(const path& root, const std::string& name, const JarCache& cache) {
  const path file = root / name;
  const Audience audience = audience_of_file(name);
  if (audience == Audience::app && name.ends_with(".jar") && archive::is_complete_zip(file)) {
    return convert_library(root, name, cache);
  }
  Conversion done;
  if (file_size(file) > kLargestContent) return done;
  if (const auto bytes = convert_content(name, read_bytes(file), audience, done.warnings)) {
    replace_content(file, *bytes);
    done.files = 1;
  }
  const auto new_name = audience == Audience::app ? move_names(name) : std::nullopt;
  if (!new_name) return done;
  if (exists(root / *new_name)) {
    remove(file);
  } else {
    create_directories((root / *new_name).parent_path());
    rename(file, root / *new_name);
  }
  done.files = 1;
  return done;
}

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

}  // namespace

std::string Conversion::summary() const {
  return fmt::format("{} and {} changed{}", counted(files, "file"), counted(jars, "jar"),
                     cached == 0 ? "" : fmt::format(", {} of the jars from the cache", cached));
}

Conversion convert(const path& root, const path& cache) {
  const JarCache jars(cache);
  const std::vector<std::string> names = files_below(root);
  std::vector<Conversion> results(names.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < names.size(); index = next++) {
      try {
        results[index] = convert_file(root, names[index], jars);
      } catch (const std::runtime_error& error) {
        next = names.size();
        throw std::runtime_error(fmt::format("{} cannot be converted from javax.servlet. {}",
                                             names[index], error.what()));
      }
    }
  };
  std::vector<std::future<void>> workers(std::min(classpath::usable_cores(), 8U));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.wait();
  jars.trim();
  for (auto& worker : workers) worker.get();

  Conversion total;
  for (Conversion& result : results) {
    total.files += result.files;
    total.jars += result.jars;
    total.cached += result.cached;
    std::ranges::move(result.warnings, std::back_inserter(total.warnings));
  }
  return total;
}

}  // namespace cattery::migration
