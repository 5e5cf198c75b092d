#include "loaders/migration/cache.h"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <map>
#include <system_error>

#include "loaders/migration/files.h"

// An entry is a SHA-256 in hex, of its key and all that follows; the warnings, each closed by a
// NUL; one more NUL; and the jar.
namespace cattery::migration {
namespace {

namespace fs = std::filesystem;

// Goes up when a jar would be converted differently.
constexpr int kRulesVersion = 1;
constexpr std::size_t kDigestSize = 2 * SHA256_DIGEST_LENGTH;
constexpr std::uint64_t kSmallestOnDisk = 4096;

std::string digest_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string seal_of(const std::string& key, std::string_view body) {
  return digest_of(key + digest_of(body));
}

}  // namespace

std::string JarCache::key_of(const fs::path& jar) {
  return fmt::format("{}-{}-{}", digest_of(read_bytes(jar)), CATTERY_VERSION, kRulesVersion);
}

std::optional<ConvertedJar> JarCache::find(const std::string& key) const {
  std::string entry;
  try {
    entry = read_bytes(folder_ / key);
    fs::last_write_time(folder_ / key, fs::file_time_type::clock::now());
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  if (entry.size() <= kDigestSize) return std::nullopt;
  std::string_view body = std::string_view(entry).substr(kDigestSize);
  if (!entry.starts_with(seal_of(key, body))) return std::nullopt;

  ConvertedJar jar;
  while (const std::size_t end = body.find('\0')) {
    if (end == std::string_view::npos) return std::nullopt;
    jar.warnings.emplace_back(body.substr(0, end));
    body.remove_prefix(end + 1);
  }
  jar.bytes = body.substr(1);
  return jar;
}

// Nothing is synced: what a crash cuts short fails its seal.
void JarCache::keep(const std::string& key, const ConvertedJar& jar) const {
  std::string body;
  for (const std::string& warning : jar.warnings) body.append(warning.c_str()).push_back('\0');
  body.append(1, '\0').append(jar.bytes);
  try {
    fs::create_directories(folder_);
    const ScratchFile draft(folder_);
    write_bytes(draft.path(), seal_of(key, body) + body);
    if (is_directory(folder_ / key)) remove_all(folder_ / key);
    fs::rename(draft.path(), folder_ / key);
  } catch (const std::system_error&) {
    return;
  }
}

void JarCache::trim() const {
  std::multimap<fs::file_time_type, std::pair<fs::path, std::uint64_t>, std::greater<>> by_age;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, gone)) {
    const std::uint64_t size = entry.file_size(gone);
    if (gone) continue;
    by_age.insert({entry.last_write_time(gone), {entry, std::max(size, kSmallestOnDisk)}});
  }
  std::uint64_t total = 0;
  for (const auto& [time, file] : by_age) {
    total += file.second;
    if (total > most_bytes_) fs::remove(file.first, gone);
  }
}

}  // namespace cattery::migration
