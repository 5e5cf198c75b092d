#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace cattery::test {

// Two PEM files.
struct Identity {
  std::filesystem::path certificate;
  std::filesystem::path key;

  // Puts them where a server with that home looks by default.
  void install(const std::filesystem::path& home) const;
};

// A certificate authority made for one test. Its files last as long as it does.
class Authority {
 public:
  Authority();

  const std::filesystem::path& certificate() const { return own_.certificate; }

  // Good for a client, and for a server at localhost or 127.0.0.1.
  Identity issue(const std::string& subject = "/CN=localhost");

 private:
  Identity make(const std::string& subject, std::vector<std::string> options);

  TempDir folder_;
  int count_ = 0;
  Identity own_;
};

}  // namespace cattery::test
