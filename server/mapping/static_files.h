#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/http/exchange.h"
#include "server/http/media_types.h"
#include "server/mapping/dispatcher.h"
#include "server/mapping/small_files.h"
#include "server/mapping/web_root.h"

namespace cattery::mapping {

// Whether a file's name is that of a JSP page.
bool is_page_source(std::string_view path);

// What the default servlet answers.
struct StaticAnswer {
  http::ResponseHead head;
  std::vector<http::FilePart> parts;  // The body, out of `file`; for HEAD, what a GET would have.
  http::OpenFile file;
  std::shared_ptr<const std::string> content;  // The whole body, in place of `file`.
  Resource resource;                           // What `file` is.
  std::string message;                         // For an error's page; may be empty.

  // An error has fields but no body: it is for sendError, or send(). An app's error pages apply.
  bool is_error() const { return head.status >= 400; }
};

// The default servlet's decisions for one app. Any thread may use it, and it waits for no client.
class StaticFiles {
 public:
  // `context_path` is decoded: "" or "/shop".
  StaticFiles(WebRoot root, std::string context_path, http::MediaTypes media_types);

  // `path` is the servlet path and path info together, or an include's own. A folder without its
  // slash is redirected, with `query` (from the '?' on), and with it is a 404. Only a client's own
  // request is kept from private paths. An include or an error page gets the whole file with status
  // 200, whatever the method and `fields`; the caller then keeps the response's own status.
  StaticAnswer answer(std::string_view method, const http::Fields& fields, std::string_view path,
                      std::string_view query, Dispatcher dispatcher) const;

  // The same for a request as the client sent it.
  StaticAnswer answer(const http::Request& request, std::string_view path) const;

  const WebRoot& root() const { return root_; }
  // For getMimeType: empty if unknown.
  std::string_view media_type(std::string_view name) const {
    return http::media_type(name, media_types_);
  }

 private:
  WebRoot root_;
  std::string context_path_;
  http::MediaTypes media_types_;
  std::unique_ptr<SmallFiles> small_ = std::make_unique<SmallFiles>();
};

// Sends `answer` as the whole response, an error with the server's own page. Never waits.
void send(http::Exchange& exchange, StaticAnswer answer);

}  // namespace cattery::mapping
