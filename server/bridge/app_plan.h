#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "server/config/config.h"

namespace cattery::classpath {
class ClassPathIndex;
}
namespace cattery::descriptor {
struct WebApp;
}
namespace cattery::sessions {
class Ledger;
}

namespace cattery::bridge {

// A staged generation: all that is needed to start it.
struct AppPlan {
  std::string name;          // "ROOT", "shop" or "a#b".
  std::string context_path;  // "", "/shop" or "/a/b"; not URL-encoded.
  int generation = 0;
  std::filesystem::path root;  // The unpacked WAR.
  // The user's own folder, if its pages and plain files are served in place of those in `root`.
  std::filesystem::path live_folder;
  std::filesystem::path resources;  // Its jars' META-INF/resources, unpacked into one tree.
  std::filesystem::path temp;       // An empty folder of its own.
  std::shared_ptr<const classpath::ClassPathIndex> index;
  std::shared_ptr<const descriptor::WebApp> model;
  config::AppSettings settings;
  std::shared_ptr<sessions::Ledger> sessions;  // The same for each generation of the app.
};

}  // namespace cattery::bridge
