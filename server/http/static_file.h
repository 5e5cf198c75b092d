#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "server/http/message.h"

namespace cattery::http {

struct FileFacts {
  std::uint64_t size = 0;
  std::int64_t modified_ms = 0;  // Since 1970.
  std::string_view media_type;   // Empty if unknown.
  std::int64_t version = 0;      // Differs whenever the content may; it makes the ETag.
};

// From status 400 on it is an error, whose page is still to be made: it has no parts and no length.
struct FileAnswer {
  ResponseHead head;
  std::vector<FilePart> parts;  // The body; for HEAD, the body that a GET would have.
};

// How RFC 9110 answers a request for a file: its method, conditions and ranges. POST reads the
// file too, as it does in Tomcat, since forms are often forwarded to a plain page.
FileAnswer answer_file(std::string_view method, const Fields& request, const FileFacts& file);

// Whether these fields may make that answer another than the whole file.
bool is_conditional(const Fields& request);

}  // namespace cattery::http
