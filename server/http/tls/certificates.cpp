#include "server/http/tls/certificates.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>

#include <condition_variable>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "server/http/tls/stream.h"
#include "server/log/log.h"

namespace cattery::http {
namespace {

using Context = std::shared_ptr<SSL_CTX>;

constexpr auto kBetweenLooks = std::chrono::seconds(1);

// Those of TLS 1.2 that HTTP/2 allows. TLS 1.3 has no others.
constexpr const char* kCiphers = "ECDHE+AESGCM:ECDHE+CHACHA20";

[[noreturn]] void reject_file(std::string_view setting, const std::filesystem::path& file,
                              std::string_view problem) {
  ERR_clear_error();
  throw std::runtime_error(fmt::format("{} (https.{}) {}", file.string(), setting, problem));
}

// The first error in OpenSSL's queue is the cause; the others only pass it on.
[[noreturn]] void reject_content(std::string_view setting, const std::filesystem::path& file,
                                 std::string_view wanted) {
  const unsigned long error = ERR_peek_error();
  if (ERR_SYSTEM_ERROR(error)) {
    reject_file(setting, file,
                fmt::format("cannot be read: {}. Put {} there, or change the setting.",
                            std::strerror(ERR_GET_REASON(error)), wanted));
  }
  const char* const reason = ERR_reason_error_string(error);
  reject_file(setting, file,
              fmt::format("cannot be used (OpenSSL: {}). It has to hold {}, in PEM format.",
                          reason ? reason : "no reason given", wanted));
}

int choose_protocol(SSL*, const unsigned char** chosen, unsigned char* size,
                    const unsigned char* offered, unsigned offered_size, void*) {
  static constexpr unsigned char kOurs[] = "\2h2\10http/1.1\10http/1.0";
  const int found = SSL_select_next_proto(const_cast<unsigned char**>(chosen), size, kOurs,
                                          sizeof kOurs - 1, offered, offered_size);
  return found == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

void load_key(SSL_CTX* context, const TlsFiles& files) {
  struct Prompt {
    const std::optional<std::string>& password;
    bool asked = false;
  } prompt{files.key_password};
  // OpenSSL's own callback would ask on the terminal.
  const auto answer = [](char* into, int room, int, void* data) {
    Prompt& asking = *static_cast<Prompt*>(data);
    asking.asked = true;
    return asking.password ? static_cast<int>(asking.password->copy(into, room)) : -1;
  };
  const std::unique_ptr<BIO, decltype(&BIO_free)> file(BIO_new_file(files.key.c_str(), "re"),
                                                       BIO_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      file ? PEM_read_bio_PrivateKey(file.get(), nullptr, answer, &prompt) : nullptr,
      EVP_PKEY_free);
  if (!key && prompt.asked) {
    reject_file("key", files.key,
                files.key_password ? "is encrypted, and https.key_password does not open it."
                                   : "is encrypted. Give its password as https.key_password.");
  }
  if (!key) reject_content("key", files.key, "the certificate's private key");
  if (SSL_CTX_use_PrivateKey(context, key.get()) != 1 || SSL_CTX_check_private_key(context) != 1) {
    reject_file("key", files.key,
                fmt::format("is not the key of the first certificate in {}. Use the pair that was "
                            "issued together, with the server's certificate before its chain.",
                            files.certificate.string()));
  }
}

void ask_for_client_certificates(SSL_CTX* context, const std::filesystem::path& authorities) {
  STACK_OF(X509_NAME)* const names = SSL_CTX_load_verify_file(context, authorities.c_str()) == 1
                                         ? SSL_load_client_CA_file(authorities.c_str())
                                         : nullptr;
  if (!names) reject_content("client_ca", authorities, "the certificates of the clients' issuers");
  SSL_CTX_set_client_CA_list(context, names);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  // An intermediate authority can then be trusted without its root, and so without its siblings.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
}

Context load_context(const TlsFiles& files) {
  ERR_clear_error();
  Context owner(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* const context = owner.get();
  if (!context) throw std::runtime_error("OpenSSL cannot be set up. Check its openssl.cnf.");
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, kCiphers);
  // A session that is resumed from a ticket would have neither an id nor the client's chain.
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  static constexpr unsigned char kName[] = "cattery";
  SSL_CTX_set_session_id_context(context, kName, sizeof kName);
  SSL_CTX_set_session_ticket_cb(context, TlsStream::keep_first_id, nullptr, nullptr);
  SSL_CTX_set_alpn_select_cb(context, choose_protocol, nullptr);

  if (SSL_CTX_use_certificate_chain_file(context, files.certificate.c_str()) != 1) {
    reject_content("certificate", files.certificate, "the server's certificate and its chain");
  }
  load_key(context, files);
  if (files.client_ca) ask_for_client_certificates(context, *files.client_ca);
  return owner;
}

bool has_expired(const Context& context) {
  return X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context.get()))) < 0;
}

}  // namespace

Certificates::Certificates(TlsFiles files)
    : files_(std::move(files)), last_seen_(contents()), current_(load_context(files_)) {
  if (has_expired(current())) {
    log::warning("{} (https.certificate) has expired, so clients will refuse it. Renew it.",
                 files_.certificate.string());
  }
  watcher_ = std::jthread([this](const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "certificates");
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    while (!pause.wait_for(lock, stop, kBetweenLooks, [&] { return stop.stop_requested(); })) {
      reload_if_changed();
    }
  });
}

// Comparing contents sees through every way of replacing a file, a swap of symbolic links included.
std::string Certificates::contents() const {
  std::string all;
  for (const auto& path : {files_.certificate, files_.key, files_.client_ca.value_or("")}) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    all += text.str() + '\0';
  }
  return all;
}

void Certificates::reload_if_changed() {
  std::string seen = contents();
  if (seen == last_seen_) return;
  last_seen_ = std::move(seen);
  try {
    Context next = load_context(files_);
    if (has_expired(next) && !has_expired(current())) {
      reject_file("certificate", files_.certificate, "has expired. Renew it.");
    }
    current_ = std::move(next);
    log::info("Reloaded the TLS files; new connections get {}.", files_.certificate.string());
  } catch (const std::runtime_error& error) {
    log::warning("The TLS files have changed, but the earlier ones keep serving.\n{}",
                 error.what());
  }
}

}  // namespace cattery::http
