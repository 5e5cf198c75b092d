#pragma once

#include <cstddef>

// Keeps glibc from holding on to the memory of retired generations.
namespace cattery::unload {

// To be called before the process has a second thread.
void configure_allocator(std::size_t cores);

void return_free_memory();

}  // namespace cattery::unload
