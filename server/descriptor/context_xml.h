#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/descriptor/assemble.h"
#include "server/descriptor/web_app.h"

// Tomcat's context files. Each function throws std::runtime_error naming the line of a mistake.
namespace cattery::descriptor {

// What the server has for one app.
struct ContextSources {
  std::vector<ServerFile> defaults;  // For all apps; the outermost first.
  std::optional<ServerFile> own;     // In place of the app's META-INF/context.xml.
  std::vector<std::string> waived;   // The classes of valves and realms that it may run without.
};

// A <PreResources> or <PostResources>: a file or folder that joins the app's own.
struct Mount {
  std::string place;
  std::filesystem::path from;  // Perhaps relative to the home.
  std::filesystem::path to;    // Relative to the app, and inside its WEB-INF.
  bool wins = false;           // Over the app's files.
};

// What an app's context files declare together.
struct Context {
  struct Value {
    std::string name;
    std::string text;
    std::optional<std::string> type;
    bool overridable = true;
  };

  ContextSettings settings;
  std::vector<Value> parameters;
  std::vector<Value> environment;
  std::vector<Mount> mounts;
  std::vector<std::string> missing_guards;  // Each valve and realm that is neither run nor waived.
  std::vector<std::string> warnings;

  // Adds all but the mounts and the missing guards to what the descriptors declare.
  void apply_to(WebApp& app) const;
};

// Of the app unpacked in `root`.
Context read_context(const std::filesystem::path& root, const ContextSources& sources,
                     const PropertyLookup& property);

// Empty if it has none.
std::string doc_base_of(const ServerFile& context, const PropertyLookup& property);

}  // namespace cattery::descriptor
