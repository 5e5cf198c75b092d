#pragma once

#include <filesystem>
#include <string>

#include "server/http/open_file.h"

namespace cattery::deploy {

// Where things are in a home. docs/deploying.md describes the format of work/.
struct Home {
  std::filesystem::path root;

  std::filesystem::path conf() const { return root / "conf"; }
  std::filesystem::path config_file() const { return conf() / "cattery.yaml"; }
  std::filesystem::path contexts() const { return conf() / "Catalina/localhost"; }
  std::filesystem::path context_file(const std::string& app) const {
    return contexts() / (app + ".xml");
  }
  std::filesystem::path webapps() const { return root / "webapps"; }
  std::filesystem::path access_log() const { return root / "logs/access.log"; }
  std::filesystem::path work() const { return root / "work"; }
  std::filesystem::path token_file() const { return work() / "admin.token"; }
  std::filesystem::path url_file() const { return work() / "admin.url"; }
  std::filesystem::path kept() const { return work() / "apps"; }
  std::filesystem::path cache() const { return work() / "cache"; }
  std::filesystem::path converted() const { return cache() / "converted"; }
  std::filesystem::path jars() const { return cache() / "jars"; }
  std::filesystem::path scans() const { return cache() / "scans"; }
  std::filesystem::path class_archives() const { return cache() / "classes"; }
  // These two last for one run of the server.
  std::filesystem::path generations() const { return work() / "generations"; }
  std::filesystem::path uploads() const { return work() / "uploads"; }
};

// Creates the missing folders and clears what an earlier run left. The home is this process's for
// as long as the result is open. Throws std::runtime_error if another server has it, or if its
// work/ is in a format that this release does not know.
[[nodiscard]] http::OpenFile claim(const Home& home);

}  // namespace cattery::deploy
