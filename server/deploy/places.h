#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "server/config/config.h"
#include "server/deploy/home.h"
#include "server/descriptor/assemble.h"

namespace cattery::deploy {

// Where one app's files are.
struct Place {
  std::filesystem::path entry;  // The WAR or folder to deploy; empty if there is none.
  // The setting that puts it outside webapps/, if one does. Then it is never ours to change.
  std::string named_by;
  std::string problem;             // Why there is no telling. The app then stays as it is.
  std::vector<std::string> notes;  // Of what is ignored or missing, for the log.

  bool has_app() const { return !entry.empty() || !problem.empty(); }
};

// Finds the apps of a home: in webapps/, and where apps.NAME.source or a docBase says. Any thread
// may use it. It reads a file of conf/ again only when that has changed.
class Places {
 public:
  Places(Home home, config::Config config, descriptor::PropertyLookup property);

  // Every name that webapps/ or conf/ knows. Both throw std::runtime_error if a folder cannot be
  // listed.
  std::map<std::string, Place> list();
  Place of(const std::string& app);
  // If the app's entry has only just gone, waits a moment for its replacement.
  Place settled(const std::string& app);

  // Differs whenever the app's context file may have changed.
  std::string context_stamp(const std::string& app) const;
  // As cattery.yaml last was when it had no mistake.
  config::Config config();

 private:
  struct DocBase {
    std::string stamp;
    std::filesystem::path path;
    std::string problem;
  };

  void refresh_config();
  const DocBase& doc_base(const std::string& app);
  Place locate(const std::string& app, const std::vector<std::filesystem::path>& in_webapps);
  void look_outside(const std::filesystem::path& source, Place& place) const;

  const Home home_;
  const descriptor::PropertyLookup property_;
  std::mutex mutex_;  // For the rest.
  config::Config config_;
  std::string config_stamp_;
  std::map<std::string, DocBase> doc_bases_;
};

}  // namespace cattery::deploy
