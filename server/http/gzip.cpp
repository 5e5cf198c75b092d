#include "server/http/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "server/http/syntax.h"

namespace cattery::http {
namespace {

// Whole, with any parameters. `name` is compared with what comes before those.
std::optional<std::string_view> find_item(const Fields& fields, std::string_view field,
                                          std::string_view name) {
  for (std::string_view list : fields.find_all(field)) {
    while (!list.empty()) {
      const std::string_view item = syntax::take_until(list, ',');
      if (equals_ignoring_case(syntax::trim(item.substr(0, item.find(';'))), name)) return item;
    }
  }
  return std::nullopt;
}

// Qualities have one digit before the point, so they compare as text once the zeros are gone.
std::optional<std::string> quality_of(const Fields& request, std::string_view coding) {
  const auto item = find_item(request, "Accept-Encoding", coding);
  if (!item) return std::nullopt;
  const std::string quality = syntax::parameter(*item, "q").value_or("1");
  return quality.substr(0, quality.find_last_not_of("0.") + 1);
}

bool prefers_gzip(const Fields& request) {
  std::optional<std::string> gzip;
  for (const char* name : {"gzip", "x-gzip", "*"}) {
    if (!gzip) gzip = quality_of(request, name);
  }
  return gzip > "" && gzip >= quality_of(request, "identity");
}

bool has_listed_type(const GzipOptions& options, const Fields& response) {
  std::string_view value = response.find("Content-Type").value_or("");
  const std::string_view type = syntax::take_until(value, ';');
  return std::ranges::any_of(
      options.types, [&](const std::string& listed) { return equals_ignoring_case(listed, type); });
}

void vary_by_encoding(Fields& response) {
  if (find_item(response, "Vary", "*") || find_item(response, "Vary", "Accept-Encoding")) return;
  response.add("Vary", "Accept-Encoding");
}

void weaken_tag(Fields& response, std::string_view tag) {
  const std::string weak = std::string("W/").append(tag);
  response.remove("ETag").add("ETag", weak);
}

}  // namespace

bool negotiate_gzip(const GzipOptions& options, const Fields& request, ResponseHead& head,
                    std::optional<std::uint64_t> size) {
  Fields& fields = head.fields;
  const std::string tag(fields.find("ETag").value_or(""));
  const bool strong_tag = !tag.empty() && !tag.starts_with("W/");
  if (head.status == 304 && strong_tag && find_item(request, "If-None-Match", "W/" + tag)) {
    weaken_tag(fields, tag);  // A cache refreshes only the copy whose tag it gets back.
    vary_by_encoding(fields);
  }
  if (head.status < 200 || (head.status >= 204 && head.status <= 206) || head.status == 304) {
    return false;
  }
  if (size.value_or(options.min_size) < options.min_size || size == 0) return false;
  if (!has_listed_type(options, fields) || fields.find("Content-Encoding")) return false;
  if (fields.find("Content-Range") || find_item(fields, "Cache-Control", "no-transform")) {
    return false;
  }
  // An app's strong tag may come back in If-Match, where a weakened one would fail. A file's is
  // only for caches and ranges.
  if (strong_tag && !find_item(fields, "Accept-Ranges", "bytes")) return false;

  vary_by_encoding(fields);
  if (!prefers_gzip(request)) return false;
  if (strong_tag) weaken_tag(fields, tag);
  fields.remove("Accept-Ranges").add("Content-Encoding", "gzip");
  head.content_length.reset();
  return true;
}

Deflater::Deflater() : stream_(std::make_unique<z_stream>()) {
  constexpr int kGzipWrapper = 16;
  constexpr int kDefaultMemory = 8;
  if (deflateInit2(stream_.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + kGzipWrapper,
                   kDefaultMemory, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

Deflater::~Deflater() { deflateEnd(stream_.get()); }

std::string Deflater::compress(std::string_view data, Flush flush) {
  const int mode = flush == Flush::no ? Z_NO_FLUSH : flush == Flush::end ? Z_FINISH : Z_SYNC_FLUSH;
  stream_->next_in = reinterpret_cast<const Bytef*>(data.data());
  stream_->avail_in = data.size();
  std::string output;
  std::array<char, 8 << 10> piece;
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(piece.data());
    stream_->avail_out = piece.size();
    deflate(stream_.get(), mode);
    output.append(piece.data(), piece.size() - stream_->avail_out);
  } while (stream_->avail_out == 0);
  return output;
}

}  // namespace cattery::http
