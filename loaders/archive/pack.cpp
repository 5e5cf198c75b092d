#include "loaders/archive/pack.h"

#include <fmt/core.h>
#include <zip.h>

#include "loaders/archive/zip.h"

namespace cattery::archive {

void pack(const std::map<std::string, std::string>& files, const std::filesystem::path& target) {
  zip_t* zip = zip_open(target.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  const auto fail = [&] {
    const std::string cause = zip ? zip_strerror(zip) : "it cannot be created";
    zip_discard(zip);
    throw Error(fmt::format("{} was not written: {}.", target.string(), cause));
  };
  if (!zip) fail();
  for (const auto& [name, content] : files) {
    zip_source_t* source = zip_source_buffer(zip, content.data(), content.size(), 0);
    if (zip_file_add(zip, name.c_str(), source, ZIP_FL_ENC_UTF_8) >= 0) continue;
    zip_source_free(source);
    fail();
  }
  if (zip_close(zip) != 0) fail();
}

}  // namespace cattery::archive
