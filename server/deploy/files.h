#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What deploying does with files. A "tree" is one file, or a folder with all below it. Links are
// followed. Failures are thrown as std::runtime_error, naming the file.
namespace cattery::deploy {

namespace fs = std::filesystem;

// The folders and regular files below `root`, relative to it and sorted.
std::vector<fs::path> list_below(const fs::path& root);

// Keeps the modification times. The copy is the owner's to change and remove.
void copy_tree(const fs::path& from, const fs::path& to);
bool same_content(const fs::path& a, const fs::path& b);
// Waits until the tree is on the disk.
void sync_tree(const fs::path& root);
// Logs what it cannot remove.
void discard_tree(const fs::path& root) noexcept;

// No crash brings it back.
void remove_for_good(const fs::path& file);

// Nothing if there is no such file.
std::optional<std::string> read_text(const fs::path& file);

// After a crash at any point, `file` is whole: the old one or the new one. The text is for the
// owner's eyes only.
void replace_with_text(const fs::path& file, std::string_view text);
void replace_with_copy(const fs::path& file, const fs::path& original);

}  // namespace cattery::deploy
