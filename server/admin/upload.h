#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "server/http/exchange.h"

namespace cattery::admin {

// A request's body in a file, which lasts as long as this does.
class Upload {
 public:
  // The body is too large or was cut off.
  struct Bad : std::runtime_error {
    Bad(int status, const std::string& message) : std::runtime_error(message), status(status) {}
    int status;
  };

  // Waits for the whole body. Throws Bad, or another std::runtime_error if the disk fails.
  Upload(http::Exchange& exchange, const std::filesystem::path& uploads, const std::string& name,
         std::uint64_t limit);
  // A copy of a file on this machine.
  Upload(const std::filesystem::path& original, const std::filesystem::path& uploads,
         const std::string& name);
  Upload(const Upload&) = delete;
  ~Upload();

  const std::filesystem::path& file() const { return file_; }

 private:
  Upload(const std::filesystem::path& uploads, const std::string& name);
  void receive(http::Exchange& exchange, std::uint64_t limit);

  std::filesystem::path file_;
};

}  // namespace cattery::admin
