#include "loaders/migration/detect.h"

#include <fmt/core.h>

#include <sstream>
#include <unordered_map>

#include "loaders/classfile/class_file.h"
#include "loaders/classfile/names.h"
#include "loaders/migration/content.h"
#include "loaders/migration/declared.h"
#include "loaders/migration/files.h"

namespace cattery::migration {
namespace {

using classpath::ResourceEntry;
using classpath::Source;

// The APIs that something uses. One that uses both runs on either, and so shows nothing.
struct Uses {
  bool javax = false;
  bool jakarta = false;

  bool any() const { return javax || jakarta; }
  void add(Uses more) { *this = {javax || more.javax, jakarta || more.jakarta}; }
};

Uses mentions(std::string_view bytes, std::initializer_list<std::string_view> packages) {
  Uses uses;
  for (const std::string_view package : packages) {
    for (std::size_t at = bytes.find(package); at != std::string_view::npos;
         at = bytes.find(package, at + 1)) {
      const std::string_view before = bytes.substr(0, at);
      uses.add({before.ends_with("javax"), before.ends_with("jakarta")});
    }
  }
  return uses;
}

Uses mentions_api(std::string_view bytes) { return mentions(bytes, {"/servlet/", "/websocket/"}); }

std::string bytes_or_none(const ResourceEntry* entry) {
  if (!entry || entry->is_folder || entry->size > kLargestContent) return "";
  try {
    return entry->read();
  } catch (const std::runtime_error&) {
    return "";
  }
}

std::string bytes_or_none(const std::filesystem::path& file) {
  try {
    return file_size(file) > kLargestContent ? "" : read_bytes(file);
  } catch (const std::runtime_error&) {
    return "";
  }
}

std::string class_name_of(const ResourceEntry& entry) {
  return classfile::binary_name(entry.path.substr(0, entry.path.rfind('.')));
}

// They come with any app that logs, in whichever version its build happened to pick.
bool is_for_logging(std::string_view initializer) {
  return initializer.starts_with("ch.qos.logback.") ||
         initializer.starts_with("org.apache.logging.");
}

// Asks the parts of an app in turn, from those that say most about it to those that say least,
// until one has an answer.
class Detector {
 public:
  Detector(const std::filesystem::path& root, const classpath::ClassPathIndex& classes)
      : root_(root), classes_(classes) {}

  std::optional<std::string> detect() && {
    for (const auto ask :
         {&Detector::ask_web_xml, &Detector::ask_own_classes, &Detector::ask_starters,
          &Detector::ask_annotated_libraries, &Detector::ask_pages, &Detector::ask_tag_libraries}) {
      (this->*ask)();
      if (is_jakarta_) return std::nullopt;
      if (evidence_) break;
    }
    return std::move(evidence_);
  }

 private:
  // A single javax component here is enough, since the app could not start with it.
  void ask_web_xml() {
    ask_declared(bytes_or_none(root_ / "WEB-INF/web.xml"));
    if (evidence_) is_jakarta_ = false;
  }

  void ask_own_classes() {
    each_entry(Source::Role::classes, ".class", [&](const ResourceEntry& entry) {
      note(uses_of(std::string(entry.path)), class_name_of(entry));
    });
  }

  void ask_starters() {
    for (const ResourceEntry* fragment : classes_.find_all("META-INF/web-fragment.xml")) {
      ask_declared(bytes_or_none(fragment));
    }
    for (const auto& source : classes_.sources()) {
      const Uses uses{has_initializer(*source, "javax"), has_initializer(*source, "jakarta")};
      note(uses, source->name() + " has an initializer that");
    }
  }

  void ask_annotated_libraries() {
    each_entry(Source::Role::library, ".class", [&](const ResourceEntry& entry) {
      // The annotations themselves, in a bundled API, name their own types.
      if (entry.path.starts_with("javax/") || entry.path.starts_with("jakarta/")) return;
      note(mentions(bytes_or_none(&entry),
                    {"/servlet/annotation/Web", "/websocket/server/ServerEndpoint;"}),
           class_name_of(entry));
    });
  }

  void ask_pages() {
    for (const auto& file : std::filesystem::recursive_directory_iterator(root_)) {
      if (is_jakarta_) return;
      if (!is_page(file.path().native())) continue;
      note(mentions(bytes_or_none(file.path()), {".servlet."}),
           file.path().lexically_relative(root_));
    }
  }

  void ask_tag_libraries() {
    each_entry(Source::Role::library, ".tld",
               [&](const ResourceEntry& entry) { ask_declared(bytes_or_none(&entry)); });
  }

  void ask_declared(std::string_view xml) {
    for (const std::string& name : declared_classes(xml)) {
      note(uses_of(classfile::path_of(name)), name);
    }
  }

  static bool has_initializer(const Source& source, std::string_view api) {
    std::istringstream lines(bytes_or_none(
        source.find(fmt::format("META-INF/services/{}.servlet.ServletContainerInitializer", api))));
    for (std::string line; std::getline(lines, line);) {
      std::string name;
      std::istringstream(line.substr(0, line.find('#'))) >> name;
      if (!name.empty() && !is_for_logging(name)) return true;
    }
    return false;
  }

  // What the class itself mentions or, if that is neither API, what its supertypes in the app do.
  Uses uses_of(const std::string& path, int depth = 0) {
    constexpr int kDeepestHierarchy = 64;
    const auto [known, is_new] = uses_.emplace(path, Uses());
    Uses& uses = known->second;
    if (!is_new || depth == kDeepestHierarchy) return uses;
    const std::string bytes = bytes_or_none(classes_.find(path));
    if (bytes.empty()) return uses;
    uses = mentions_api(bytes);
    if (uses.any()) return uses;
    try {
      classfile::ClassFile file = classfile::parse(bytes);
      file.interfaces.push_back(file.super_name);
      for (const std::string_view type : file.interfaces) {
        uses.add(uses_of(std::string(type) + ".class", depth + 1));
      }
    } catch (const classfile::FormatError&) {
      return {};
    }
    return uses;
  }

  void each_entry(Source::Role role, std::string_view ending, const auto& ask) {
    for (const auto& source : classes_.sources()) {
      if (source->role() != role) continue;
      for (const ResourceEntry& entry : source->entries()) {
        if (is_jakarta_) return;
        if (entry.path.ends_with(ending)) ask(entry);
      }
    }
  }

  void note(Uses uses, const std::string& user) {
    if (uses.javax == uses.jakarta) return;
    if (uses.jakarta) {
      is_jakarta_ = true;
    } else if (!evidence_) {
      evidence_ = user + " uses it";
    }
  }

  const std::filesystem::path& root_;
  const classpath::ClassPathIndex& classes_;
  std::unordered_map<std::string, Uses> uses_;  // By the path of a class.
  bool is_jakarta_ = false;
  std::optional<std::string> evidence_;
};

}  // namespace

std::optional<std::string> find_javax(const std::filesystem::path& root,
                                      const classpath::ClassPathIndex& classes) {
  return Detector(root, classes).detect();
}

}  // namespace cattery::migration
