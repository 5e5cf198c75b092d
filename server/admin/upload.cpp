#include "server/admin/upload.h"

#include <fmt/core.h>

#include <atomic>
#include <fstream>
#include <system_error>
#include <vector>

#include "server/deploy/files.h"

namespace cattery::admin {

// Once this has returned, the destructor cleans up after the other constructors too.
Upload::Upload(const std::filesystem::path& uploads, const std::string& name) {
  static std::atomic<std::uint64_t> count = 0;
  file_ = uploads / std::to_string(++count) / name;
  std::filesystem::create_directories(file_.parent_path());
}

Upload::Upload(http::Exchange& exchange, const std::filesystem::path& uploads,
               const std::string& name, std::uint64_t limit)
    : Upload(uploads, name) {
  receive(exchange, limit);
}

Upload::Upload(const std::filesystem::path& original, const std::filesystem::path& uploads,
               const std::string& name)
    : Upload(uploads, name) {
  deploy::copy_file_and_time(original, file_);
}

Upload::~Upload() { deploy::discard_tree(file_.parent_path()); }

void Upload::receive(http::Exchange& exchange, std::uint64_t limit) {
  const auto check_size = [limit](std::uint64_t size) {
    if (size <= limit) return;
    throw Bad(413, fmt::format("The upload is larger than {} bytes. For a WAR, raise "
                               "limits.archive_size and restart.",
                               limit));
  };
  check_size(exchange.request().content_length.value_or(0));
  std::ofstream out(file_, std::ios::binary);
  constexpr std::uint64_t kWrittenAhead = 4 << 20;
  std::vector<char> buffer(64 << 10);
  for (std::uint64_t size = 0; out;) {
    const http::ReadResult read = exchange.read(buffer);
    if (read.status != http::Io::ok) throw Bad(400, "The upload broke off. Nothing was changed.");
    if (read.size == 0) break;
    check_size(size += read.size);
    out.write(buffer.data(), static_cast<std::streamsize>(read.size));
    if (size % kWrittenAhead < read.size) deploy::start_writing(file_);
  }
  out.close();
  if (out) return;
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("The upload cannot be written to {}", file_.string()));
}

}  // namespace cattery::admin
