#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

namespace cattery::test {

// For a headless Chromium that reaches nothing but loopback.
inline std::vector<std::string> chromium_options(const std::filesystem::path& profile) {
  std::vector<std::string> options{"--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--no-proxy-server",
                                   "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                   "--user-data-dir=" + profile.string()};
  if (::geteuid() == 0) options.emplace_back("--no-sandbox");
  return options;
}

}  // namespace cattery::test
