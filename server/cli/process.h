#pragma once

#include <cstddef>
#include <filesystem>

// What the system gives this process.
namespace cattery::cli {

// The folder that is installed beside the binary.
std::filesystem::path own_jars();

// Raises the limit on open files as far as it goes, and leaves a quarter of it for apps and files.
std::size_t connections_that_fit(std::size_t wanted);

// The JVM names files in the locale's charset, and we unpack them in UTF-8. Before any thread
// starts.
void replace_ascii_locale();
void warn_of_legacy_locale();

}  // namespace cattery::cli
