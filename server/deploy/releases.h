#pragma once

#include <filesystem>
#include <string>

#include "server/deploy/files.h"
#include "server/deploy/source.h"

namespace cattery::deploy {

// The copies of one app that have started well, and what became of its entry in webapps/, kept
// across restarts. Not for two threads at once. Failures are thrown as std::runtime_error.
class Releases {
 public:
  // Releases are numbered from 1; 0 is none. The strings are stamps of the entry in webapps/.
  struct Record {
    int current = 0;
    int previous = 0;
    std::string source{};  // It has been dealt with.
    int origin = 0;        // The release that `source` was last copied to.
    std::string begun{};   // Its start had not ended when the server did.
    std::string hung{};    // Its start timed out.

    bool operator==(const Record&) const = default;
  };

  explicit Releases(std::filesystem::path folder);
  static void discard(const std::filesystem::path& folder);

  const Record& record() const { return record_; }
  // The release's WAR or folder.
  std::filesystem::path path_of(int release) const;

  // The release with the content of a WAR or folder: the current one, or else a new copy, which
  // lasts only if the next call is adopt().
  int keep(const std::filesystem::path& original, const FileCopier& copy = copy_file_and_time);
  void remove_unnamed();

  // What these three cannot write, the next start works out again from webapps/. So they go on
  // with a warning.

  // `release` has taken over, and webapps/ holds the same under `stamp`.
  void adopt(int release, const std::string& stamp);
  // A home that was moved or restored has new stamps on the same files. Those are no news.
  void recognise(const Source& source);
  void note_start(const std::string& begun, const std::string& hung);

  // Swaps the two releases, with `source` as the stamp that has been dealt with. All or nothing.
  void roll_back(const std::string& source);

 private:
  void save(const Record& record);
  void save_if_possible(const Record& record);
  bool has(int release) const;
  std::filesystem::path folder_of(int release) const;

  std::filesystem::path folder_;
  Record record_;
  Record saved_;
};

}  // namespace cattery::deploy
