#include "server/deploy/setup.h"

#include "server/deploy/files.h"
#include "server/unload/repairs.h"

namespace cattery::deploy {
namespace {

std::optional<descriptor::ServerFile> read_server_file(const Home& home, const fs::path& file) {
  std::optional<std::string> text = read_text(file);
  // Perhaps it guards the app, from a volume that is not mounted.
  if (!text && fs::is_symlink(file)) {
    throw std::runtime_error(file.string() + " is a link to nothing. Mend it, or remove it.");
  }
  if (!text) return std::nullopt;
  return descriptor::ServerFile{file.lexically_relative(home.root), std::move(*text)};
}

// Tomcat has one of each for the server and one for the host.
std::vector<descriptor::ServerFile> read_defaults(const Home& home, const std::string& name) {
  std::vector<descriptor::ServerFile> files;
  for (const fs::path& path : {home.conf() / name, home.contexts() / (name + ".default")}) {
    if (auto file = read_server_file(home, path)) files.push_back(std::move(*file));
  }
  return files;
}

}  // namespace

config::Config read_config(const Home& home) {
  return config::load(home.root, unload::repair_names());
}

Setup read_setup(const Home& home, const std::string& app) {
  const config::AppSettings settings = read_config(home).settings_for(app);
  return {settings,
          {read_defaults(home, "context.xml"), read_context_file(home, app), settings.deploy.waive},
          read_defaults(home, "web.xml")};
}

std::optional<descriptor::ServerFile> read_context_file(const Home& home, const std::string& app) {
  return read_server_file(home, home.context_file(app));
}

}  // namespace cattery::deploy
