#include "server/mapping/static_files.h"

#include <fcntl.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "server/http/error_page.h"
#include "server/http/static_file.h"

namespace cattery::mapping {
namespace {

StaticAnswer refusal(int status, std::string message = {}) {
  StaticAnswer answer;
  answer.head.status = status;
  answer.message = std::move(message);
  return answer;
}

StaticAnswer redirect(std::string_view location) {
  StaticAnswer answer;
  answer.head.status = 302;
  answer.head.fields.add("Location", location);
  answer.head.content_length = 0;
  return answer;
}

bool has_extension(std::string_view path, std::string_view extension) {
  return http::equals_ignoring_case(path.substr(path.rfind('.') + 1), extension);
}

}  // namespace

bool is_page_source(std::string_view path) {
  return has_extension(path, "jsp") || has_extension(path, "jspx");
}

StaticFiles::StaticFiles(WebRoot root, std::string context_path, http::MediaTypes media_types)
    : root_(std::move(root)),
      context_path_(std::move(context_path)),
      media_types_(std::move(media_types)) {}

StaticAnswer StaticFiles::answer(std::string_view method, const http::Fields& fields,
                                 std::string_view path, std::string_view query,
                                 Dispatcher dispatcher) const {
  auto resource = root_.find(path);
  if (!resource) return refusal(404);
  // By the path that was found: a filter's request wrapper may give one that is not canonical.
  if (dispatcher == Dispatcher::request && is_private(resource->path)) return refusal(404);

  const bool whole = dispatcher == Dispatcher::include || dispatcher == Dispatcher::error;
  if (resource->is_folder) {
    if (whole || path.ends_with('/')) return refusal(404);
    // From the canonical path: a raw "//host/.." would send the client to another site.
    std::string folder = context_path_ + resource->path;
    if (!folder.ends_with('/')) folder += '/';
    return redirect(http::encode_path(folder).append(query));
  }
  if (is_page_source(resource->file) ||
      (dispatcher != Dispatcher::include && has_extension(resource->file, "jspf"))) {
    return refusal(404, "The source of a JSP page is never sent.");
  }

  const http::FileFacts facts{.size = resource->size,
                              .modified_ms = resource->modified_ms,
                              .media_type = media_type(path),
                              .version = resource->written_ns};
  auto [head, parts] =
      whole ? http::answer_file("GET", {}, facts) : http::answer_file(method, fields, facts);
  StaticAnswer answer;
  if (!parts.empty()) {
    answer.file = http::OpenFile(::open(resource->file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!answer.file) {
      const int cause = errno;
      if (cause == ENOENT) return refusal(404);
      const int status = cause == EMFILE || cause == ENFILE ? 503 : 500;
      return refusal(status,
                     "The file cannot be opened: " + std::generic_category().message(cause));
    }
  }
  answer.head = std::move(head);
  answer.parts = std::move(parts);
  answer.resource = std::move(*resource);
  return answer;
}

StaticAnswer StaticFiles::answer(const http::Request& request, std::string_view path) const {
  const bool is_plain = request.method == "GET" && !http::is_conditional(request.fields);
  StaticAnswer result;
  if (const auto copy = is_plain ? small_->find(path, root_) : nullptr) {
    result.head = copy->head;
    result.content = {copy, &copy->content};
    return result;
  }
  result = answer(request.method, request.fields, path, request.target.query, Dispatcher::request);
  if (is_plain && result.head.status == 200) small_->offer(path, result.resource, result.head);
  return result;
}

void send(http::Exchange& exchange, StaticAnswer answer) {
  if (answer.is_error()) {
    http::send_error(exchange, answer.head.status, answer.message, std::move(answer.head.fields));
    return;
  }
  exchange.begin(std::move(answer.head));
  if (answer.file) {
    exchange.finish(std::move(answer.file), std::move(answer.parts));
  } else {
    exchange.finish(answer.content ? std::string_view(*answer.content) : "");
  }
}

}  // namespace cattery::mapping
