#include "server/http/multipart.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/url/pct_string_view.hpp>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

#include "server/http/syntax.h"

namespace cattery::http {
namespace {

using Fault = MultipartError::Kind;

// RFC 2046 allows 70; some clients go beyond that.
constexpr std::size_t kLongestBoundary = 256;

bool exceeds(std::uint64_t size, std::int64_t limit) {
  return limit >= 0 && std::cmp_greater(size, limit);
}

bool write_fully(const OpenFile& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

// Every line of `head` starts with CRLF.
std::optional<Fields> parse_part_fields(std::string_view head) {
  Fields fields;
  while (!head.empty()) {
    std::size_t end = head.find("\r\n", 2);
    while (end != head.npos && (head[end + 2] == ' ' || head[end + 2] == '\t')) {
      end = head.find("\r\n", end + 2);  // A folded line; add() turns its break into spaces.
    }
    std::string_view line = head.substr(2, end - 2);
    head.remove_prefix(2 + line.size());
    if (line.find(':') == line.npos) return std::nullopt;
    const std::string_view name = syntax::take_until(line, ':');
    if (!syntax::is_token(name)) return std::nullopt;
    fields.add(name, syntax::trim(line));
  }
  return fields;
}

// RFC 8187: UTF-8'language'percent-encoded
std::optional<std::string> extended_filename(std::string_view disposition) {
  const auto value = syntax::parameter(disposition, "filename*");
  if (!value) return std::nullopt;
  std::string_view rest = *value;
  if (!equals_ignoring_case(syntax::take_until(rest, '\''), "UTF-8")) return std::nullopt;
  syntax::take_until(rest, '\'');
  const auto encoded = boost::urls::make_pct_string_view(rest);
  if (!encoded) return std::nullopt;
  return encoded->decode();
}

}  // namespace

MultipartParser::MultipartParser(std::string_view content_type,
                                 std::optional<std::uint64_t> content_length,
                                 MultipartLimits limits)
    // With a line break in front of the body, the first boundary looks like the others.
    : limits_(std::move(limits)), pending_("\r\n") {
  const std::string boundary = syntax::parameter(content_type, "boundary").value_or("");
  if (boundary.empty() || boundary.size() > kLongestBoundary) {
    fail(Fault::malformed, "The request's Content-Type has no usable multipart boundary.");
  }
  delimiter_ = "\r\n--" + boundary;
  check_request_size(content_length.value_or(0));
}

MultipartParser::~MultipartParser() {
  for (const Part& part : parts_) {
    if (!part.file.empty()) ::unlink(part.file.c_str());
  }
}

void MultipartParser::feed(std::string_view piece) {
  check_request_size(request_size_ += piece.size());
  if (failed()) return;

  std::string_view input = pending_.empty() ? piece : std::string_view(pending_.append(piece));
  for (bool moved_on = true; moved_on && !failed();) {
    switch (state_) {
      case State::content:
        moved_on = take_content(input);
        break;
      case State::after_boundary:
        moved_on = take_boundary_end(input);
        break;
      case State::head:
        moved_on = take_head(input);
        break;
      case State::done:
        input = {};
        moved_on = false;
    }
  }
  pending_ = std::string(input);
}

std::variant<std::vector<Part>, MultipartError> MultipartParser::finish() {
  // An empty body is a form without fields.
  if (state_ != State::done && request_size_ > 0) {
    fail(Fault::malformed, "The multipart body ends before its closing boundary.");
  }
  if (error_) return *error_;
  return std::exchange(parts_, {});
}

bool MultipartParser::take_content(std::string_view& input) {
  if (input.size() < delimiter_.size()) return false;
  const auto* found = static_cast<const char*>(
      ::memmem(input.data(), input.size(), delimiter_.data(), delimiter_.size()));
  // Without a whole delimiter, the last bytes may still be the start of one.
  const std::size_t size =
      found ? found - input.data()
            : std::min(input.find('\r', input.size() - delimiter_.size() + 1), input.size());
  if (keeping_) append(input.substr(0, size));
  input.remove_prefix(size);
  if (!found) return false;

  input.remove_prefix(delimiter_.size());
  spill_ = OpenFile();
  state_ = State::after_boundary;
  return true;
}

bool MultipartParser::take_boundary_end(std::string_view& input) {
  input.remove_prefix(std::min(input.find_first_not_of(" \t"), input.size()));
  if (input.size() < 2) return false;
  if (input.starts_with("--")) {
    state_ = State::done;
  } else if (input.starts_with("\r\n")) {
    state_ = State::head;
  } else {
    fail(Fault::malformed, "A multipart boundary is followed by neither CRLF nor \"--\".");
  }
  return true;
}

bool MultipartParser::take_head(std::string_view& input) {
  const std::size_t end = input.substr(0, limits_.max_head_size + 4).find("\r\n\r\n");
  if (end == input.npos) {
    if (input.size() >= limits_.max_head_size + 4) {
      fail(Fault::too_large,
           fmt::format("A part's header fields are over {} bytes.", limits_.max_head_size));
    }
    return false;
  }
  begin_part(input.substr(0, end));
  input.remove_prefix(end + 4);
  state_ = State::content;
  return true;
}

void MultipartParser::begin_part(std::string_view head) {
  if (++part_count_ > limits_.max_parts) {
    return fail(Fault::too_large,
                fmt::format("The request has more than {} parts.", limits_.max_parts));
  }
  count_form_bytes(head.size());
  auto fields = parse_part_fields(head);
  if (!fields) return fail(Fault::malformed, "A part has a line that is not a header field.");

  const std::string_view disposition = fields->find("Content-Disposition").value_or("");
  auto name = syntax::parameter(disposition, "name");
  keeping_ = name.has_value();
  if (!keeping_) return;

  Part& part = parts_.emplace_back();
  part.name = std::move(*name);
  part.filename = extended_filename(disposition);
  part.filename_is_utf8 = part.filename.has_value();
  if (!part.filename) part.filename = syntax::parameter(disposition, "filename");
  part.fields = std::move(*fields);
}

void MultipartParser::append(std::string_view bytes) {
  Part& part = parts_.back();
  part.size += bytes.size();
  if (exceeds(part.size, limits_.max_file_size)) {
    fail(Fault::too_large, fmt::format("The part \"{}\" exceeds the maximum file size of {} bytes.",
                                       part.name, limits_.max_file_size));
  }
  if (!part.filename) count_form_bytes(bytes.size());
  if (failed()) return;

  if (part.filename && part.size > limits_.file_size_threshold) {
    store(part, bytes);
  } else {
    part.content += bytes;
  }
}

void MultipartParser::store(Part& part, std::string_view bytes) {
  if (!spill_) {
    std::string name = limits_.location / "upload-XXXXXX";
    spill_ = OpenFile(::mkostemp(name.data(), O_CLOEXEC));
    if (spill_) part.file = name;
  }
  if (!spill_ || !write_fully(spill_, part.content) || !write_fully(spill_, bytes)) {
    const std::string cause = std::generic_category().message(errno);
    fail(Fault::storage,
         fmt::format("Cannot store an upload in {}: {}", limits_.location.string(), cause));
  }
  std::string().swap(part.content);
}

// Spring tells a size limit from other faults by the words "exceed" and "size" in the message.
void MultipartParser::check_request_size(std::uint64_t size) {
  if (exceeds(size, limits_.max_request_size)) {
    fail(Fault::too_large, fmt::format("The body exceeds the maximum request size of {} bytes.",
                                       limits_.max_request_size));
  }
}

void MultipartParser::count_form_bytes(std::size_t size) {
  form_size_ += size;
  if (form_size_ > limits_.max_form_size) {
    fail(Fault::too_large,
         fmt::format("The form, without its uploads, exceeds the maximum size of {} bytes.",
                     limits_.max_form_size));
  }
}

void MultipartParser::fail(MultipartError::Kind kind, std::string message) {
  if (!error_) error_ = MultipartError{kind, std::move(message)};
}

}  // namespace cattery::http
