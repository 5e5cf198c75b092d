#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server/http/fields.h"
#include "server/http/open_file.h"

namespace cattery::http {

struct MultipartLimits {
  std::filesystem::path location;       // The folder for parts that leave memory.
  std::int64_t max_file_size = -1;      // Of any one part. Negative is no limit.
  std::int64_t max_request_size = -1;   // Of the whole body. Negative is no limit.
  std::size_t file_size_threshold = 0;  // An upload that is larger goes to a file.
  std::size_t max_form_size = 2 << 20;  // All part heads, and all parts that are not uploads.
  std::size_t max_parts = 1000;
  std::size_t max_head_size = 8 << 10;  // Of any one part.
};

// Texts are the client's bytes, undecoded.
struct Part {
  Fields fields;
  std::string name;
  std::optional<std::string> filename;  // Only an upload has one. It may be empty.
  bool filename_is_utf8 = false;        // It came from "filename*", not in the form's charset.
  std::uint64_t size = 0;
  std::string content;         // The bytes, if `file` is empty, as it is for all but uploads.
  std::filesystem::path file;  // Else they are here.
};

struct MultipartError {
  enum class Kind {
    malformed,  // The client's fault: 400.
    too_large,  // A limit: 413.
    storage,    // Ours: 500.
  };
  Kind kind;
  std::string message;
};

// Takes a multipart/form-data body apart as it arrives, in pieces of any size. One thread at a
// time may use it. It removes the files that finish() has not handed over.
class MultipartParser {
 public:
  // `content_type` is the request's, with the boundary. A `content_length` over the limit fails
  // before any of the body is read: see failed().
  MultipartParser(std::string_view content_type, std::optional<std::uint64_t> content_length,
                  MultipartLimits limits);
  MultipartParser(const MultipartParser&) = delete;
  ~MultipartParser();

  // May write to a file, so it is not for a loop's handler. After a failure it does nothing.
  void feed(std::string_view piece);
  bool failed() const { return error_.has_value(); }

  // Once, at the end of the body or after a failure. The caller then owns the parts' files.
  // A part without a name is left out.
  std::variant<std::vector<Part>, MultipartError> finish();

 private:
  enum class State { content, after_boundary, head, done };

  // Each takes what it can from the front of `input`, and says whether the state changed.
  bool take_content(std::string_view& input);
  bool take_boundary_end(std::string_view& input);
  bool take_head(std::string_view& input);

  void begin_part(std::string_view head);
  void append(std::string_view bytes);
  void store(Part& part, std::string_view bytes);
  void check_request_size(std::uint64_t size);
  void count_form_bytes(std::size_t size);
  void fail(MultipartError::Kind kind, std::string message);

  MultipartLimits limits_;
  std::string delimiter_;
  std::string pending_;
  State state_ = State::content;
  bool keeping_ = false;  // Whether content belongs to the last of `parts_`.
  std::uint64_t request_size_ = 0;
  std::size_t form_size_ = 0;
  std::size_t part_count_ = 0;
  std::vector<Part> parts_;
  OpenFile spill_;
  std::optional<MultipartError> error_;
};

}  // namespace cattery::http
