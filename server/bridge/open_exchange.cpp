#include "server/bridge/open_exchange.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <utility>
#include <variant>

#include "server/bridge/packer.h"
#include "server/core/calls.h"
#include "server/core/values.h"
#include "server/http/cookies.h"
#include "server/http/multipart.h"
#include "server/log/log.h"

namespace cattery::bridge {
namespace exchange_natives {
namespace {

using core::guarded;

constexpr const char* kIoException = "java/io/IOException";

jmethodID runnable_run = nullptr;

// Bodies are copied, since the collector must be free to move an array while we wait for a client.
// The JVM leaves a native method a few times this much stack.
constexpr jint kStackPiece = 16 << 10;
constexpr jint kHeapPiece = 256 << 10;
using StackBuffer = std::array<char, kStackPiece>;

// How ResponseHeaders.pack() begins. The fields follow.
struct PackedHead {
  std::int64_t content_length;
  std::int32_t status;
  std::int16_t close;
  std::int16_t has_trailers;
};

std::shared_ptr<OpenExchange> open_of(jlong id, const char* failure = kIoException) {
  auto open = open_exchanges().find(id);
  if (!open) throw core::Raise(failure, "The request has ended");
  return open;
}

std::shared_ptr<OpenExchange> open_for_query(jlong id) {
  return open_of(id, "java/lang/IllegalStateException");
}

void require(http::Io status) {
  switch (status) {
    case http::Io::ok:
      return;
    case http::Io::closed:
      // Spring knows by these first words that the client is at fault.
      throw core::Raise(kIoException, "Broken pipe: the connection has been closed");
    case http::Io::timed_out:
      throw core::Raise("java/net/SocketTimeoutException", "The client was silent for too long");
    case http::Io::malformed:
      throw core::Raise(kIoException, "The request's body has malformed chunks");
  }
}

void copy_from_java(JNIEnv* env, jbyteArray array, jint offset, jint length, void* into) {
  env->GetByteArrayRegion(array, offset, length, static_cast<jbyte*>(into));
  core::propagate(env);
}

http::ResponseHead unpack_head(JNIEnv* env, jbyteArray array) {
  PackedHead packed{};
  std::string bytes = core::from_java_bytes(env, array);
  bytes.copy(reinterpret_cast<char*>(&packed), sizeof packed);
  bytes.erase(0, sizeof packed);

  http::ResponseHead head;
  head.status = packed.status;
  head.fields = http::Fields::from_wire(std::move(bytes));
  if (packed.content_length >= 0) head.content_length = packed.content_length;
  head.close = packed.close != 0;
  head.has_trailers = packed.has_trailers != 0;
  return head;
}

std::size_t read_some(http::Exchange& exchange, std::span<char> into) {
  const http::ReadResult result = exchange.read(into);
  require(result.status);
  return result.size;
}

jint read(JNIEnv* env, jclass, jlong id, jbyteArray into, jint offset, jint length) {
  return guarded(env, [&] {
    StackBuffer buffer;
    const auto size = static_cast<jint>(
        read_some(*open_of(id)->exchange, std::span(buffer).first(std::min(length, kStackPiece))));
    env->SetByteArrayRegion(into, offset, size, reinterpret_cast<const jbyte*>(buffer.data()));
    return size > 0 ? size : -1;
  });
}

jint available(JNIEnv* env, jclass, jlong id) {
  return guarded(env, [&] { return static_cast<jint>(open_of(id)->exchange->available()); });
}

void send(JNIEnv* env, jclass, jlong id, jbyteArray head, jbyteArray data, jint offset, jint length,
          jboolean last, jboolean waits) {
  guarded(env, [&] {
    const auto open = open_of(id);
    http::Exchange& exchange = *open->exchange;
    if (head) {
      http::ResponseHead unpacked = unpack_head(env, head);
      if (last && length > 0 && !unpacked.content_length) unpacked.content_length = length;
      exchange.begin(std::move(unpacked));
    }
    StackBuffer small;
    std::string large(length > kStackPiece ? std::min(length, kHeapPiece) : 0, '\0');
    char* const buffer = large.empty() ? small.data() : large.data();
    do {
      const jint size = std::min(length, kHeapPiece);
      copy_from_java(env, data, offset, size, buffer);
      offset += size;
      length -= size;
      const std::string_view piece(buffer, size);
      require(last && length == 0 ? exchange.finish(piece)
              : waits             ? exchange.write(piece)
                                  : exchange.write_now(piece));
    } while (length > 0);
  });
}

void send_file(JNIEnv* env, jclass, jlong id, jbyteArray head, jstring name, jlong offset,
               jlong length) {
  guarded(env, [&] {
    const auto open = open_of(id);
    const std::string path = core::from_java_string(env, name);
    http::OpenFile file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw core::Raise("java/io/FileNotFoundException", path);
    open->exchange->begin(unpack_head(env, head));
    // A client that has gone is no error of the app's, which has nothing more to write.
    open->exchange->finish(std::move(file), {{"", static_cast<std::uint64_t>(offset),
                                              static_cast<std::uint64_t>(length)}});
  });
}

void inform(JNIEnv* env, jclass, jlong id, jbyteArray head) {
  guarded(env, [&] {
    const http::ResponseHead interim = unpack_head(env, head);
    open_for_query(id)->exchange->inform(interim.status, interim.fields);
  });
}

void upgrade(JNIEnv* env, jclass, jlong id, jbyteArray head) {
  guarded(env, [&] {
    if (!open_of(id)->exchange->upgrade(unpack_head(env, head).fields)) require(http::Io::closed);
  });
}

jboolean is_ready(JNIEnv* env, jclass, jlong id, jboolean to_write) {
  return guarded(env, [&]() -> jboolean {
    const auto open = open_exchanges().find(id);
    return !open || (to_write ? open->exchange->writable() : open->exchange->readable());
  });
}

void run_callback(const core::Global<>& callback) noexcept {
  try {
    JNIEnv* env = core::attach();
    env->CallVoidMethod(callback.get(), runnable_run);
    core::check(env);
  } catch (const std::exception& error) {
    log::error("A waiting request could not be woken: {}", error.what());
  }
}

// The exchange calls back at its end at the latest, so the reference cannot pin a retired app.
jboolean when_ready(JNIEnv* env, jclass, jlong id, jboolean to_write, jobject runnable) {
  return guarded(env, [&]() -> jboolean {
    const auto open = open_exchanges().find(id);
    if (!open) return JNI_FALSE;
    http::Exchange::Callback callback = [held = std::make_shared<core::Global<>>(env, runnable)] {
      run_callback(std::exchange(*held, {}));
    };
    to_write ? open->exchange->when_writable(std::move(callback))
             : open->exchange->when_readable(std::move(callback));
    return JNI_TRUE;
  });
}

jbyteArray trailers(JNIEnv* env, jclass, jlong id) {
  return guarded(env, [&]() -> jbyteArray {
    const std::optional<http::Fields> fields = open_for_query(id)->exchange->trailers();
    return fields ? core::to_java_bytes(env, fields->wire()).release() : nullptr;
  });
}

void set_trailers(JNIEnv* env, jclass, jlong id, jbyteArray fields) {
  guarded(env, [&] {
    const auto open = open_exchanges().find(id);
    if (open)
      open->exchange->set_trailers(http::Fields::from_wire(core::from_java_bytes(env, fields)));
  });
}

void abort(JNIEnv* env, jclass, jlong id) {
  guarded(env, [&] {
    if (const auto open = open_exchanges().find(id)) open->exchange->abort();
  });
}

void name_user(JNIEnv* env, jclass, jlong id, jstring user) {
  guarded(env, [&] {
    const auto open = open_exchanges().find(id);
    if (open) open->exchange->name_user(core::from_java_string(env, user));
  });
}

void release(JNIEnv* env, jclass, jlong id) {
  guarded(env, [&] { open_exchanges().remove(id); });
}

jbyteArray peer(JNIEnv* env, jclass, jlong id) {
  return guarded(env, [&] {
    const auto open = open_for_query(id);
    const http::Peer& ends = open->exchange->peer();
    const http::Request& request = open->exchange->request();
    const http::Origin origin = http::origin_of(request, ends);
    Packer packer;
    packer.int64(ends.connection_id).text(origin.remote_address).int32(origin.remote_port);
    packer.text(origin.server_name).int32(origin.server_port);
    packer.text(ends.local_address).int32(ends.local_port).int32(ends.https_port);
    return packer.flag(ends.tls != nullptr).int32(request.stream_id).to_java(env).release();
  });
}

jbyteArray tls(JNIEnv* env, jclass, jlong id) {
  return guarded(env, [&]() -> jbyteArray {
    const auto facts = open_for_query(id)->exchange->peer().tls;
    if (!facts) return nullptr;
    Packer packer;
    packer.text(facts->protocol).text(facts->cipher).int32(facts->key_size).text(facts->session_id);
    for (const std::string& certificate : facts->client_certificates) packer.text(certificate);
    return packer.to_java(env).release();
  });
}

jbyteArray cookies(JNIEnv* env, jclass, jlong id) {
  return guarded(env, [&] {
    const auto open = open_for_query(id);
    Packer packer;
    for (const http::Cookie& cookie : http::parse_cookies(open->exchange->request().fields)) {
      packer.text(cookie.name).text(cookie.value);
    }
    return packer.to_java(env).release();
  });
}

void replay(JNIEnv* env, jclass, jlong id, jstring content_type, jbyteArray body) {
  guarded(env, [&] {
    open_for_query(id)->replay = std::make_shared<const OpenExchange::Replay>(OpenExchange::Replay{
        core::from_java_string(env, content_type), core::from_java_bytes(env, body)});
  });
}

// A status, then why it failed or the parts.
Packer pack_parts(const std::variant<std::vector<http::Part>, http::MultipartError>& result) {
  using Kind = http::MultipartError::Kind;
  Packer packer;
  if (const auto* error = std::get_if<http::MultipartError>(&result)) {
    const int status = error->kind == Kind::malformed   ? 400
                       : error->kind == Kind::too_large ? 413
                                                        : 500;
    packer.int32(status).text(error->message);
    return packer;
  }
  packer.int32(200);
  for (const http::Part& part : std::get<0>(result)) {
    packer.text(part.fields.wire()).text(part.name);
    packer.flag(part.filename.has_value())
        .flag(part.filename_is_utf8)
        .text(part.filename.value_or(""));
    packer.int64(part.size).text(part.content).text(part.file.native());
  }
  return packer;
}

jbyteArray read_parts(JNIEnv* env, jclass, jlong id, jstring folder, jlong max_file,
                      jlong max_request, jint threshold, jint max_form, jint max_parts,
                      jint max_head) {
  return guarded(env, [&] {
    const auto open = open_of(id);
    const http::Request& request = open->exchange->request();
    const OpenExchange::Replay* saved = open->replay.get();
    http::MultipartParser parser(saved ? std::string_view(saved->content_type)
                                       : request.fields.find("Content-Type").value_or(""),
                                 saved ? saved->body.size() : request.content_length,
                                 {.location = core::from_java_string(env, folder),
                                  .max_file_size = max_file,
                                  .max_request_size = max_request,
                                  .file_size_threshold = static_cast<std::size_t>(threshold),
                                  .max_form_size = static_cast<std::size_t>(max_form),
                                  .max_parts = static_cast<std::size_t>(max_parts),
                                  .max_head_size = static_cast<std::size_t>(max_head)});
    std::string buffer(kHeapPiece / 4, '\0');
    if (saved) parser.feed(saved->body);
    while (!saved && !parser.failed()) {
      const std::size_t size = read_some(*open->exchange, buffer);
      if (size == 0) break;
      parser.feed({buffer.data(), size});
    }
    return pack_parts(parser.finish()).to_java(env).release();
  });
}

}  // namespace
}  // namespace exchange_natives

HandleTable<OpenExchange>& open_exchanges() {
  // Never destroyed: the JVM's threads run on while the process exits.
  static auto* const table = new HandleTable<OpenExchange>;
  return *table;
}

void pack_head(Packer& packer, const http::Request& request) {
  const http::Target& target = request.target;
  packer.text(request.method).text(target.raw_path).text(target.query).int32(request.version);
  packer.flag(request.secure).int64(request.content_length.value_or(kUnknownLength));
  packer.flag(request.chunked).text(request.fields.wire());
}

void bind_exchange_natives(JNIEnv* env, jclass type) {
  exchange_natives::runnable_run =
      core::method(env, core::find_class(env, "java/lang/Runnable").get(), "run", "()V");
  core::register_natives(
      env, type,
      {{"take", "(J[BII)I", exchange_natives::read},
       {"available", "(J)I", exchange_natives::available},
       {"put", "(J[B[BIIZZ)V", exchange_natives::send},
       {"sendFile", "(J[BLjava/lang/String;JJ)V", exchange_natives::send_file},
       {"inform", "(J[B)V", exchange_natives::inform},
       {"upgrade", "(J[B)V", exchange_natives::upgrade},
       {"isReady", "(JZ)Z", exchange_natives::is_ready},
       {"whenReady", "(JZLjava/lang/Runnable;)Z", exchange_natives::when_ready},
       {"trailers", "(J)[B", exchange_natives::trailers},
       {"setTrailers", "(J[B)V", exchange_natives::set_trailers},
       {"tls", "(J)[B", exchange_natives::tls},
       {"abort", "(J)V", exchange_natives::abort},
       {"nameUser", "(JLjava/lang/String;)V", exchange_natives::name_user},
       {"release", "(J)V", exchange_natives::release},
       {"peer", "(J)[B", exchange_natives::peer},
       {"cookies", "(J)[B", exchange_natives::cookies},
       {"replay", "(JLjava/lang/String;[B)V", exchange_natives::replay},
       {"readParts", "(JLjava/lang/String;JJIIII)[B", exchange_natives::read_parts}});
}

}  // namespace cattery::bridge
