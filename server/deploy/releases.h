#pragma once

#include <filesystem>
#include <string>

namespace cattery::deploy {

// The copies of one app that have started well, kept across restarts. Not for two threads at once.
// Failures are thrown as std::runtime_error.
class Releases {
 public:
  // Releases are numbered from 1; 0 is none.
  struct Record {
    int current = 0;
    int previous = 0;
    std::string source;  // The stamp of what is in webapps/, unless that is still to be deployed.
    std::string hung;    // The stamp of a source whose start timed out.

    bool operator==(const Record&) const = default;
  };

  explicit Releases(std::filesystem::path folder);

  const Record& record() const { return record_; }
  // All or nothing. The releases that `record` does not name are removed afterwards.
  void save(const Record& record);

  // Copies a WAR or folder in as a new release, which lasts once a saved record names it.
  int add(const std::filesystem::path& original);
  void remove_unnamed();

  // The release's WAR or folder.
  std::filesystem::path path_of(int release) const;

 private:
  std::filesystem::path folder_of(int release) const;

  std::filesystem::path folder_;
  Record record_;
};

}  // namespace cattery::deploy
