#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "server/http/message.h"
#include "server/http/options.h"

struct z_stream_s;

namespace cattery::http {

// Whether to compress this response; if so, `head` is changed to say that, and loses its length.
// It gets a Vary field whenever another Accept-Encoding would give another answer.
// `size` is the body's, if that is known.
bool negotiate_gzip(const GzipOptions& options, const Fields& request, ResponseHead& head,
                    std::optional<std::uint64_t> size);

// Makes one gzip stream.
class Deflater {
 public:
  enum class Flush { no, so_far, end };

  Deflater();
  ~Deflater();

  // The next bytes of the stream, perhaps none.
  std::string compress(std::string_view data, Flush flush);

 private:
  std::unique_ptr<z_stream_s> stream_;
};

}  // namespace cattery::http
