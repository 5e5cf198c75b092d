#pragma once

#include <jni.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/core/values.h"

namespace cattery::bridge {

// Lays values out for Java's Unpacker, so that many of them cross as one array.
class Packer {
 public:
  explicit Packer(std::size_t expected_size = 0) { bytes_.reserve(expected_size); }

  Packer& int32(std::int32_t value) { return raw(value); }
  Packer& int64(std::uint64_t value) { return raw(value); }
  Packer& flag(bool value) { return int32(value ? 1 : 0); }
  Packer& text(std::string_view value) {
    int32(static_cast<std::int32_t>(value.size()));
    bytes_.append(value);
    return *this;
  }

  core::Local<jbyteArray> to_java(JNIEnv* env) const { return core::to_java_bytes(env, bytes_); }

 private:
  template <typename Number>
  Packer& raw(Number value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }

  std::string bytes_;
};

// Java reads it as -1.
inline constexpr std::uint64_t kUnknownLength = UINT64_MAX;

}  // namespace cattery::bridge
