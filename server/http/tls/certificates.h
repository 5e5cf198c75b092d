#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>

#include "server/http/options.h"

struct ssl_ctx_st;

namespace cattery::http {

// The TLS settings that new connections get. It looks at the files every second, and takes them
// up when they have changed and fit together. Any thread may use it.
class Certificates {
 public:
  // Throws std::runtime_error, which names the file and what is wrong with it.
  explicit Certificates(TlsFiles files);

  std::shared_ptr<ssl_ctx_st> current() const { return current_; }

 private:
  std::string contents() const;
  void reload_if_changed();

  const TlsFiles files_;
  std::string last_seen_;
  std::atomic<std::shared_ptr<ssl_ctx_st>> current_;
  std::jthread watcher_;  // Last, so that it ends first.
};

}  // namespace cattery::http
