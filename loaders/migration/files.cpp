#include "loaders/migration/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <system_error>

namespace cattery::migration {
namespace {

std::system_error last_error(const std::filesystem::path& file, const char* what) {
  return {errno, std::generic_category(), file.string() + what};
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file) {
  std::string bytes(file_size(file), '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in.read(bytes.data(), std::ssize(bytes))) throw last_error(file, " cannot be read");
  return bytes;
}

void write_bytes(const std::filesystem::path& file, std::string_view bytes) {
  std::ofstream out(file, std::ios::binary);
  out << bytes;
  out.close();
  if (!out) throw last_error(file, " cannot be written");
}

ScratchFile::ScratchFile(const std::filesystem::path& folder) {
  std::string name = folder / ".draft-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) throw last_error(folder, " cannot be written to");
  close(descriptor);
  path_ = name;
}

ScratchFile::~ScratchFile() {
  std::error_code ignored;
  remove(path_, ignored);
}

}  // namespace cattery::migration
