#pragma once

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
    using std::runtime_error::runtime_error;
  };

  // Waits for the whole body. Throws Bad, or another std::runtime_error if the disk fails.
  Upload(http::Exchange& exchange, const std::filesystem::path& uploads, const std::string& name);
  Upload(const Upload&) = delete;
  ~Upload();

  const std::filesystem::path& file() const { return file_; }

 private:
  void receive(http::Exchange& exchange);

  std::filesystem::path file_;
};

}  // namespace cattery::admin
