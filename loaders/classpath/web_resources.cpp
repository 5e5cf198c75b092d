#include "loaders/classpath/web_resources.h"

#include "loaders/archive/extract.h"

namespace cattery::classpath {

void unpack_web_resources(const ClassPathIndex& index, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  archive::Limits left;
  for (const auto& source : index.sources()) {
    if (source->role() != Source::Role::library || !source->is_jar()) continue;
    left = archive::extract_missing(*source->zip(), "META-INF/resources/", folder, left);
  }
}

}  // namespace cattery::classpath
