#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

// The CRC-32 that a zip gives its entries.
namespace cattery::archive {

std::uint32_t checksum(std::string_view bytes);
// Nothing if the file cannot be read.
std::optional<std::uint32_t> checksum_of_file(const std::filesystem::path& file);

}  // namespace cattery::archive
