#include "server/unload/native_memory.h"

#include <malloc.h>

#include <cstdlib>

namespace cattery::unload {

// Each generation starts on a new thread, which takes the next of glibc's 8 arenas per core. Left
// alone, glibc also raises its thresholds at the first large free, after which every arena keeps
// megabytes at its top, out of malloc_trim's reach.
void configure_allocator(std::size_t cores) {
  constexpr int kThreshold = 1 << 20;
  if (!std::getenv("MALLOC_ARENA_MAX")) ::mallopt(M_ARENA_MAX, static_cast<int>(2 * cores));
  ::mallopt(M_MMAP_THRESHOLD, kThreshold);
  ::mallopt(M_TRIM_THRESHOLD, kThreshold);
}

void return_free_memory() { ::malloc_trim(0); }

}  // namespace cattery::unload
