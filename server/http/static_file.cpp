#include "server/http/static_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <random>

#include "server/http/date.h"
#include "server/http/syntax.h"

namespace cattery::http {
namespace {

constexpr std::string_view kFileMethods = "GET, HEAD, POST, OPTIONS";
constexpr std::size_t kMostRanges = 100;

struct Validators {
  std::string etag;
  std::time_t modified;
};

enum class TagComparison { strong, weak };

// Our tags hold no comma, so splitting another's tag at one cannot make a match.
bool lists_tag(const std::vector<std::string_view>& lists, std::string_view etag,
               TagComparison comparison) {
  for (std::string_view rest : lists) {
    if (rest == "*") return true;
    while (!rest.empty()) {
      std::string_view tag = syntax::take_until(rest, ',');
      if (comparison == TagComparison::weak && tag.starts_with("W/")) tag.remove_prefix(2);
      if (tag == etag) return true;
    }
  }
  return false;
}

std::optional<std::time_t> date_field(const Fields& request, std::string_view name) {
  const auto values = request.find_all(name);
  return values.size() == 1 ? parse_date(values.front()) : std::nullopt;
}

// RFC 9110, section 13.2.2: 200 to go on, else 304 or 412.
int precondition_status(bool only_reads, const Fields& request, const Validators& file) {
  if (const auto lists = request.find_all("If-Match"); !lists.empty()) {
    if (!lists_tag(lists, file.etag, TagComparison::strong)) return 412;
  } else if (const auto date = date_field(request, "If-Unmodified-Since")) {
    if (file.modified > *date) return 412;
  }
  if (const auto lists = request.find_all("If-None-Match"); !lists.empty()) {
    if (lists_tag(lists, file.etag, TagComparison::weak)) return only_reads ? 304 : 412;
  } else if (const auto date = date_field(request, "If-Modified-Since")) {
    if (only_reads && file.modified <= *date) return 304;
  }
  return 200;
}

// A number too large to hold is beyond any file's end.
std::optional<std::uint64_t> parse_position(std::string_view text) {
  std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
  const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  if (text.empty() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Its length is 0 if it lies outside the file.
std::optional<FilePart> parse_range(std::string_view text, std::uint64_t size) {
  const std::size_t dash = text.find('-');
  if (dash == std::string_view::npos) return std::nullopt;
  const auto first = parse_position(text.substr(0, dash));
  const auto last = parse_position(text.substr(dash + 1));
  if (dash == 0 && last) return FilePart{{}, size - std::min(*last, size), std::min(*last, size)};

  const bool open_ended = dash + 1 == text.size();
  if (!first || (!open_ended && (!last || *last < *first))) return std::nullopt;
  if (*first >= size) return FilePart{};
  return FilePart{{}, *first, std::min(last.value_or(size), size - 1) - *first + 1};
}

// Nothing means the whole file; an empty list, that what was asked for cannot be given.
std::optional<std::vector<FilePart>> wanted_ranges(const Fields& request, std::uint64_t size,
                                                   const Validators& file) {
  std::string_view rest = request.find("Range").value_or("");
  if (size == 0 || !equals_ignoring_case(syntax::take_until(rest, '='), "bytes")) {
    return std::nullopt;
  }
  const auto condition = request.find("If-Range");
  if (condition && *condition != file.etag && parse_date(*condition) != file.modified) {
    return std::nullopt;
  }

  std::vector<FilePart> ranges;
  std::uint64_t total = 0;
  while (!rest.empty()) {
    const std::string_view text = syntax::take_until(rest, ',');
    if (text.empty()) continue;
    const auto range = parse_range(text, size);
    if (!range) return std::vector<FilePart>();
    if (range->length > 0) ranges.push_back(*range);
    total += range->length;
    // Otherwise a short request could ask for the same bytes many times over.
    if (total > size || ranges.size() > kMostRanges) return std::nullopt;
  }
  return ranges;
}

std::string content_range(const FilePart& range, std::uint64_t size) {
  return fmt::format("bytes {}-{}/{}", range.offset, range.offset + range.length - 1, size);
}

void add_media_type(Fields& fields, const FileFacts& file) {
  if (!file.media_type.empty()) fields.add("Content-Type", file.media_type);
}

void frame_ranges(FileAnswer& answer, const FileFacts& file) {
  std::random_device random;
  const std::string boundary = fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
  answer.head.fields.add("Content-Type", "multipart/byteranges; boundary=" + boundary);
  for (FilePart& range : answer.parts) {
    Fields fields;
    add_media_type(fields, file);
    fields.add("Content-Range", content_range(range, file.size));
    range.text = fmt::format("\r\n--{}\r\n{}\r\n", boundary, fields.wire());
  }
  answer.parts.push_back({fmt::format("\r\n--{}--\r\n", boundary), 0, 0});
}

FileAnswer bodiless_answer(int status) {
  FileAnswer answer;
  answer.head.status = status;
  return answer;
}

}  // namespace

bool is_conditional(const Fields& request) {
  for (std::string_view rest = request.wire(); !rest.empty();) {
    const std::string_view line = syntax::take_until(rest, '\n');
    if (equals_ignoring_case(line.substr(0, 3), "If-") ||
        equals_ignoring_case(line.substr(0, 6), "Range:"))
      return true;
  }
  return false;
}

FileAnswer answer_file(std::string_view method, const Fields& request, const FileFacts& file) {
  const bool only_reads = method == "GET" || method == "HEAD";
  if (!only_reads && method != "POST") {
    FileAnswer answer = bodiless_answer(method == "OPTIONS" ? 200 : 405);
    answer.head.fields.add("Allow", kFileMethods);
    if (method == "OPTIONS") answer.head.content_length = 0;
    return answer;
  }

  const Validators validators{fmt::format("\"{:x}-{:x}\"", file.size, file.version),
                              file.modified_ms / 1000};
  FileAnswer answer = bodiless_answer(precondition_status(only_reads, request, validators));
  if (answer.head.status == 412) return answer;

  std::optional<std::vector<FilePart>> ranges;
  if (answer.head.status == 200 && method == "GET") {
    ranges = wanted_ranges(request, file.size, validators);
  }
  Fields& fields = answer.head.fields;
  if (ranges && ranges->empty()) {
    answer.head.status = 416;
    fields.add("Content-Range", fmt::format("bytes */{}", file.size));
    return answer;
  }
  fields.add("ETag", validators.etag).add("Last-Modified", format_date(validators.modified));
  if (answer.head.status == 304) return answer;

  fields.add("Accept-Ranges", "bytes");
  if (ranges) {
    answer.head.status = 206;
    answer.parts = std::move(*ranges);
  } else {
    answer.parts.push_back({{}, 0, file.size});
  }
  if (answer.parts.size() > 1) {
    frame_ranges(answer, file);
  } else {
    add_media_type(fields, file);
    if (ranges) fields.add("Content-Range", content_range(answer.parts.front(), file.size));
  }

  std::uint64_t length = 0;
  for (const FilePart& part : answer.parts) length += part.text.size() + part.length;
  answer.head.content_length = length;
  return answer;
}

}  // namespace cattery::http
