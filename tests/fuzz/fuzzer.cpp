#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

// libFuzzer's entry, for the target that CATTERY_TARGET names.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("CATTERY_TARGET");
  static const cattery::fuzz::Target& target = cattery::fuzz::targets().at(name ? name : "");
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
