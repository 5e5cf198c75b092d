#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cattery::heapdump {

struct ClassPart {
  const char* name;
  const char* descriptor;
};

// The fields of java.lang.Class that can lead to another loader. A dump leaves them out, so whoever
// takes it holds a table of them by a JNI global reference: an Object[] whose first element is the
// array itself, followed by rows of a class and these fields. The table is no root.
inline constexpr std::array kClassParts{
    ClassPart{"classValueMap", "Ljava/lang/ClassValue$ClassValueMap;"},
    ClassPart{"classData", "Ljava/lang/Object;"},
};

struct Path {
  // From the root to the loader. The middle of a very long path is left out.
  std::vector<std::string> steps;
  // Only a JNI global reference to the loader, or to a class, leads to it. That is how the JIT
  // holds what it is compiling.
  bool may_be_passing = false;
};

// The shortest path to each WebappClassLoader whose `id` is among `loaders`, if it has one. A soft
// reference counts only where there is no strong path; other kinds of Reference never do.
//
// Writes an index beside `dump`, for the caller to delete. Throws std::runtime_error.
std::map<std::int64_t, Path> find_paths(const std::filesystem::path& dump,
                                        const std::set<std::int64_t>& loaders);

}  // namespace cattery::heapdump
