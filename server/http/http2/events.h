#pragma once

#include <nghttp2/nghttp2.h>

#include <vector>

#include "server/http/http2/session.h"

namespace cattery::http {

// What nghttp2 tells a session while it receives and sends. None of these may do either.
struct Http2Session::Events {
  static const nghttp2_session_callbacks* callbacks();

  static ssize_t read_output(nghttp2_session*, std::int32_t id, std::uint8_t* into,
                             std::size_t room, std::uint32_t* flags, nghttp2_data_source* source,
                             void* user);

  // Views of `fields`.
  static std::vector<nghttp2_nv> pairs(const FieldList& fields);

 private:
  static Http2Session& self(void* user) { return *static_cast<Http2Session*>(user); }
  static Http2Stream* find(void* user, std::int32_t id);

  static int begin_fields(nghttp2_session*, const nghttp2_frame* frame, void* user);
  static int field(nghttp2_session*, const nghttp2_frame* frame, const std::uint8_t* name,
                   std::size_t name_size, const std::uint8_t* value, std::size_t value_size,
                   std::uint8_t, void* user);
  static int data(nghttp2_session*, std::uint8_t, std::int32_t id, const std::uint8_t* bytes,
                  std::size_t size, void* user);
  static int received(nghttp2_session*, const nghttp2_frame* frame, void* user);
  static int sent(nghttp2_session*, const nghttp2_frame* frame, void* user);
  static int not_sent(nghttp2_session*, const nghttp2_frame* frame, int, void* user);
  static int closed(nghttp2_session*, std::int32_t id, std::uint32_t error, void* user);
};

}  // namespace cattery::http
