#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What deploying does with files. A "tree" is one file, or a folder with all below it. Links are
// followed. Failures are thrown as std::runtime_error, naming the file.
namespace cattery::deploy {

namespace fs = std::filesystem;

// Whether `path` is `folder` or below it. It goes by their text alone.
bool is_within(const fs::path& path, const fs::path& folder);

// The folders and regular files below `root`, relative to it and sorted, without a desktop's
// litter. Links that lead in a circle are a failure.
std::vector<fs::path> list_below(const fs::path& root);

// Keeps the modification times. The copy is the owner's to change and remove.
void copy_file_and_time(const fs::path& from, const fs::path& to);
// A file, or a folder with all its files.
using FileCopier = std::function<void(const fs::path& from, const fs::path& to)>;
void copy_tree(const fs::path& from, const fs::path& to,
               const FileCopier& copy = copy_file_and_time);
bool same_content(const fs::path& a, const fs::path& b);
// Waits until the tree is on the disk, and so is the way to it from the folder `top`.
void sync_tree(const fs::path& root, const fs::path& top);
// Has the disk begin on what a file holds so far, so that a later wait for it is short.
void start_writing(const fs::path& file);
// Logs what it cannot remove.
void discard_tree(const fs::path& root) noexcept;

// No crash brings it back.
void remove_for_good(const fs::path& file);

// Nothing if there is no such file.
std::optional<std::string> read_text(const fs::path& file);

// The next content of a file, hidden beside it. After a crash at any point, the
// file is whole: the old one or the new one.
class Draft {
 public:
  Draft(fs::path file, const std::function<void(const fs::path& draft)>& write);
  Draft(const Draft&) = delete;
  ~Draft();

  const fs::path& path() const { return path_; }
  // If it throws, the file is as it was.
  void put_in_place();

 private:
  fs::path file_;
  fs::path path_;
};

// Through a Draft. The text is for the owner's eyes only.
void replace_with_text(const fs::path& file, std::string_view text);
// Out of sight in one step, so that a crash leaves no part of it. Of a link, only the link goes.
void remove_at_once(const fs::path& root);
// What a crash left of those three in `folder` itself.
void discard_litter(const fs::path& folder);

}  // namespace cattery::deploy
