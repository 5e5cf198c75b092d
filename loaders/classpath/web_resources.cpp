#include "loaders/classpath/web_resources.h"

#include "loaders/archive/extract.h"

namespace cattery::classpath {

void unpack_web_resources(const ClassPathIndex& index, const std::filesystem::path& folder,
                          const archive::Limits& limits) {
  std::filesystem::create_directories(folder);
  archive::Budget budget(limits);
  for (const auto& source : index.sources()) {
    if (source->role() != Source::Role::library || !source->is_jar()) continue;
    archive::extract_missing(*source->zip(), "META-INF/resources/", folder, budget);
  }
}

}  // namespace cattery::classpath
