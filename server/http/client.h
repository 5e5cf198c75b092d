#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cattery::http {

struct ClientRequest {
  std::string base_url;  // Such as "http://127.0.0.1:8081".
  std::string method;
  std::vector<std::string> segments;  // Of the path below the base, not yet encoded.
  std::string bearer_token;
  std::filesystem::path body;  // May be empty.
  // If set, it gets each line of a 200's body as it arrives, and returns whether to read on.
  std::function<bool(std::string_view)> on_line;
  // If set, it hears how many of the body's bytes have been sent, after each piece.
  std::function<void(std::uint64_t sent, std::uint64_t size)> on_progress;
};

struct ClientResponse {
  int status = 0;
  std::string body;
};

// Makes one request and waits for its answer. Throws std::runtime_error, naming the URL.
ClientResponse fetch(const ClientRequest& request);

}  // namespace cattery::http
