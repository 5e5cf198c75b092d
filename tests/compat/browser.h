#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tests/support/server.h"

namespace cattery::test {

using Fields = std::map<std::string, std::string>;

// One visitor of a server: it keeps cookies, follows redirects and fills in forms. Wherever a URL
// points, the request goes to that server.
class Browser {
 public:
  explicit Browser(const Server& server) : server_(server) {}

  // Each resolves `url` against the current page, and returns the page that it ends on.
  const Response& open(std::string_view url, const Headers& headers = {});
  const Response& post(std::string_view url, const std::string& type, std::string_view body);
  // Submits the first form of the current page that has all of `typed`, with what else it holds.
  // A button counts only if it is in `typed`. Throws if there is no such form.
  const Response& submit(const Fields& typed);
  // The same, with a file for the field `field`.
  const Response& upload(const std::string& field, const std::string& file_name,
                         const std::string& content, const Fields& typed = {});

  // What the current page shows, without tags and with single spaces.
  std::string text() const;
  // The value of an XPath expression in the current page, as a string.
  std::string find(const std::string& xpath) const;
  const Response& page() const { return page_; }
  const std::string& target() const { return target_; }
  std::string cookies() const;
  // The fields that it sends to say who it is.
  Headers credentials() const;

  void log_in_with_basic(const std::string& user, const std::string& password);

 private:
  const Response& load(std::string_view method, std::string_view url, Headers headers,
                       std::string_view body);
  std::string form_with(const Fields& typed) const;
  Fields values_of(const std::string& form, Fields typed) const;

  const Server& server_;
  std::string target_ = "/";
  Response page_;
  Fields cookies_;
  std::string authorization_;
};

}  // namespace cattery::test
