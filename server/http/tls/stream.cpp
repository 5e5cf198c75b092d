#include "server/http/tls/stream.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <new>

namespace cattery::http {
namespace {

std::string der_of(X509* certificate) {
  std::string der(i2d_X509(certificate, nullptr), '\0');
  auto* into = reinterpret_cast<unsigned char*>(der.data());
  i2d_X509(certificate, &into);
  return der;
}

std::span<const unsigned char> first_id_of(SSL_SESSION* session) {
  void* kept = nullptr;
  std::size_t kept_size = 0;
  SSL_SESSION_get0_ticket_appdata(session, &kept, &kept_size);
  if (kept) return {static_cast<unsigned char*>(kept), kept_size};
  unsigned size = 0;
  const unsigned char* const id = SSL_SESSION_get_id(session, &size);
  return {id, size};
}

}  // namespace

// OpenSSL's memory BIOs would copy each byte once more, and keep their largest buffer while idle.
struct TlsStream::Pipe {
  static TlsStream& owner(BIO* bio) { return *static_cast<TlsStream*>(BIO_get_data(bio)); }

  static int read(BIO* bio, char* into, std::size_t room, std::size_t* size) {
    std::string_view& input = owner(bio).input_;
    *size = input.copy(into, room);
    input.remove_prefix(*size);
    BIO_clear_retry_flags(bio);
    if (*size == 0) BIO_set_retry_read(bio);
    return *size > 0;
  }

  static int write(BIO* bio, const char* data, std::size_t size, std::size_t* taken) {
    owner(bio).output_.append(data, size);
    *taken = size;
    return 1;
  }

  static long control(BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH; }

  static BIO* create() {
    static const BIO_METHOD* const method = [] {
      BIO_METHOD* const made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "cattery");
      BIO_meth_set_read_ex(made, read);
      BIO_meth_set_write_ex(made, write);
      BIO_meth_set_ctrl(made, control);
      return made;
    }();
    return BIO_new(method);
  }
};

TlsStream::TlsStream(SSL_CTX* context) : ssl_(SSL_new(context)) {
  BIO* const pipe = ssl_ ? Pipe::create() : nullptr;
  if (!pipe) {
    SSL_free(ssl_);
    throw std::bad_alloc();
  }
  BIO_set_data(pipe, this);
  SSL_set_bio(ssl_, pipe, pipe);
  SSL_set_accept_state(ssl_);
}

TlsStream::~TlsStream() {
  // Most clients just hang up, and OpenSSL would not let those resume their session.
  if (state_ != State::failed) SSL_set_shutdown(ssl_, SSL_SENT_SHUTDOWN | SSL_RECEIVED_SHUTDOWN);
  SSL_free(ssl_);
}

int TlsStream::keep_first_id(SSL* ssl, void*) {
  SSL_SESSION* const session = SSL_get_session(ssl);
  const std::span<const unsigned char> first = first_id_of(session);
  const std::string id(first.begin(), first.end());
  return SSL_SESSION_set1_ticket_appdata(session, id.data(), id.size());
}

bool TlsStream::shake_hands() {
  if (state_ != State::shaking_hands) return false;
  ERR_clear_error();
  const int result = SSL_do_handshake(ssl_);
  if (result == 1) {
    state_ = State::open;
  } else {
    note_failure(result);
  }
  return result == 1;
}

std::size_t TlsStream::read(std::span<char> into) {
  if (state_ != State::open) return 0;
  ERR_clear_error();
  std::size_t size = 0;
  if (SSL_read_ex(ssl_, into.data(), into.size(), &size) != 1) note_failure(0);
  return size;
}

void TlsStream::note_failure(int result) {
  const int error = SSL_get_error(ssl_, result);
  if (error == SSL_ERROR_WANT_READ) return;
  state_ = error == SSL_ERROR_ZERO_RETURN && state_ == State::open ? State::ended : State::failed;
  input_ = {};
}

bool TlsStream::write(std::string_view plain) {
  std::size_t size = 0;
  return state_ != State::failed && SSL_write_ex(ssl_, plain.data(), plain.size(), &size) == 1;
}

void TlsStream::close() {
  const bool established = state_ == State::open || state_ == State::ended;
  if (established && !(SSL_get_shutdown(ssl_) & SSL_SENT_SHUTDOWN)) SSL_shutdown(ssl_);
}

TlsFacts TlsStream::facts() const {
  const SSL_CIPHER* const cipher = SSL_get_current_cipher(ssl_);
  TlsFacts facts{SSL_get_version(ssl_),
                 SSL_CIPHER_standard_name(cipher),
                 SSL_CIPHER_get_bits(cipher, nullptr),
                 fmt::format("{:02x}", fmt::join(first_id_of(SSL_get_session(ssl_)), "")),
                 {}};
  if (X509* const own = SSL_get0_peer_certificate(ssl_)) {
    facts.client_certificates.push_back(der_of(own));
    const STACK_OF(X509)* const chain = SSL_get_peer_cert_chain(ssl_);
    for (int i = 0; i < sk_X509_num(chain); ++i) {
      facts.client_certificates.push_back(der_of(sk_X509_value(chain, i)));
    }
  }
  return facts;
}

bool TlsStream::chose_http2() const {
  const unsigned char* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(ssl_, &name, &size);
  return std::string_view(reinterpret_cast<const char*>(name), size) == "h2";
}

}  // namespace cattery::http
