#include "server/admin/upload.h"

#include <fmt/core.h>

#include <atomic>
#include <fstream>
#include <system_error>
#include <vector>

#include "loaders/archive/extract.h"
#include "server/deploy/files.h"

namespace cattery::admin {

Upload::Upload(http::Exchange& exchange, const std::filesystem::path& uploads,
               const std::string& name) {
  static std::atomic<std::uint64_t> count = 0;
  file_ = uploads / std::to_string(++count) / name;
  try {
    receive(exchange);
  } catch (const std::exception&) {
    deploy::discard_tree(file_.parent_path());
    throw;
  }
}

Upload::~Upload() { deploy::discard_tree(file_.parent_path()); }

void Upload::receive(http::Exchange& exchange) {
  std::filesystem::create_directories(file_.parent_path());
  std::ofstream out(file_, std::ios::binary);
  constexpr std::uint64_t kWrittenAhead = 4 << 20;
  std::vector<char> buffer(64 << 10);
  const std::uint64_t limit = archive::Limits().bytes;
  for (std::uint64_t size = 0; out;) {
    const http::ReadResult read = exchange.read(buffer);
    if (read.status != http::Io::ok) throw Bad("The upload broke off. Nothing was changed.");
    if (read.size == 0) break;
    size += read.size;
    if (size > limit) throw Bad(fmt::format("The upload is larger than {} GB.", limit >> 30));
    out.write(buffer.data(), static_cast<std::streamsize>(read.size));
    if (size % kWrittenAhead < read.size) deploy::start_writing(file_);
  }
  out.close();
  if (out) return;
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("The upload cannot be written to {}", file_.string()));
}

}  // namespace cattery::admin
