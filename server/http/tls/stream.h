#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "server/http/message.h"

struct ssl_ctx_st;
struct ssl_st;

namespace cattery::http {

// One connection's TLS, as bytes in and bytes out. It does no I/O. Not for two threads at once.
class TlsStream {
 public:
  enum class State { shaking_hands, open, ended, failed };

  explicit TlsStream(ssl_ctx_st* context);
  TlsStream(const TlsStream&) = delete;
  ~TlsStream();

  // For OpenSSL to call as it issues a ticket. TLS 1.3 gives a session a new id with each; an app
  // that tells its users apart by that id needs one that lasts.
  static int keep_first_id(ssl_st* ssl, void*);

  State state() const { return state_; }

  // Bytes from the client. They must last until read() has returned 0.
  void feed(std::string_view sealed) { input_ = sealed; }
  // Goes on with the handshake. True, once, when that is complete.
  bool shake_hands();
  std::size_t read(std::span<char> into);

  bool write(std::string_view plain);
  void close();
  // Bytes for the client. Any of the calls above may make some.
  std::string take_output() { return std::exchange(output_, {}); }

  // After the handshake.
  TlsFacts facts() const;
  bool chose_http2() const;

 private:
  struct Pipe;

  void note_failure(int result);

  ssl_st* const ssl_;
  State state_ = State::shaking_hands;
  std::string_view input_;
  std::string output_;
};

}  // namespace cattery::http
