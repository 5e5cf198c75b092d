#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>

namespace cattery::deploy {

// One read-only file for each distinct jar, to which the generations have hard links. What is
// missing or damaged here is written again. Any thread may use it.
class JarStore {
 public:
  explicit JarStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Makes `target` the jar of that name, size and CRC-32. `write` creates it, if it is not stored.
  void place(const std::filesystem::path& target, std::uint64_t size, std::uint32_t crc,
             const std::function<void()>& write);

  // Removes the jars that no generation has.
  void sweep();

 private:
  // Apps that start side by side with one jar wait for the first to write it.
  struct Shelf {
    std::mutex mutex;
    std::map<std::string, std::string> checked;  // The state in which a file was found sound.
  };

  Shelf& shelf_of(const std::string& name);

  const std::filesystem::path folder_;
  std::array<Shelf, 16> shelves_;
};

}  // namespace cattery::deploy
