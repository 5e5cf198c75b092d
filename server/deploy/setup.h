#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/config/config.h"
#include "server/deploy/home.h"
#include "server/descriptor/context_xml.h"

namespace cattery::deploy {

// All that conf/ says about one app, as it was at one moment.
struct Setup {
  config::AppSettings settings;
  descriptor::ContextSources contexts;
  std::vector<descriptor::ServerFile> default_web_xmls;
};

// These throw std::runtime_error naming a file that is wrong or cannot be read.
config::Config read_config(const Home& home);
Setup read_setup(const Home& home, const std::string& app);
std::optional<descriptor::ServerFile> read_context_file(const Home& home, const std::string& app);

}  // namespace cattery::deploy
