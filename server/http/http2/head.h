#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/http/head_builder.h"

namespace cattery::http {

// Makes a request's head of HTTP/2's fields, which nghttp2 has checked and put in order.
class Http2HeadReader {
 public:
  void add(std::string_view name, std::string_view value);
  void refuse(const Refusal& refusal) { builder_.refuse(refusal); }

  const std::string& method() const { return method_; }
  std::variant<RequestHead, Refusal> finish(bool has_body);

 private:
  void start();

  HeadBuilder builder_;
  std::string method_;
  std::string path_;
  std::string authority_;
  std::string cookies_;
  std::optional<std::uint64_t> content_length_;
  bool started_ = false;
};

using FieldList = std::vector<std::pair<std::string_view, std::string_view>>;

// Adds views of those `fields` that HTTP/2 allows.
void add_for_http2(FieldList& list, const Fields& fields);

}  // namespace cattery::http
