#include "tests/compat/browser.h"

#include <fmt/core.h>
#include <libxml/HTMLparser.h>
#include <libxml/xpath.h>
#include <openssl/evp.h>

#include <boost/url/url.hpp>
#include <boost/url/url_view.hpp>
#include <memory>
#include <stdexcept>

namespace cattery::test {
namespace {

constexpr int kMostRedirects = 10;

std::string form_encoded(const Fields& fields) {
  const auto encoded = [](const std::string& text) {
    std::string result;
    for (const unsigned char byte : text) {
      result += std::isalnum(byte) ? std::string(1, static_cast<char>(byte))
                                   : fmt::format("%{:02X}", byte);
    }
    return result;
  };
  std::string body;
  for (const auto& [name, value] : fields) {
    body += fmt::format("{}{}={}", body.empty() ? "" : "&", encoded(name), encoded(value));
  }
  return body;
}

}  // namespace

const Response& Browser::open(std::string_view url, const Headers& headers) {
  return load("GET", url, headers, "");
}

const Response& Browser::post(std::string_view url, const std::string& type,
                              std::string_view body) {
  return load("POST", url, {{"Content-Type", type}}, body);
}

const Response& Browser::submit(const Fields& typed) {
  const std::string form = form_with(typed);
  const std::string action = find(form + "/@action");
  const std::string values = form_encoded(values_of(form, typed));
  if (find(fmt::format("translate({}/@method, 'POST', 'post')", form)) == "post") {
    return post(action, "application/x-www-form-urlencoded", values);
  }
  return open(action.substr(0, action.find('?')) + "?" + values);
}

const Response& Browser::upload(const std::string& field, const std::string& file_name,
                                const std::string& content, const Fields& typed) {
  const std::string form = form_with({{field, ""}});
  constexpr std::string_view kStart = "--cut\r\nContent-Disposition: form-data; name=";
  std::string body;
  for (const auto& [name, value] : values_of(form, typed)) {
    body += fmt::format("{}\"{}\"\r\n\r\n{}\r\n", kStart, name, value);
  }
  body +=
      fmt::format("{}\"{}\"; filename=\"{}\"\r\nContent-Type: text/plain\r\n\r\n{}\r\n--cut--\r\n",
                  kStart, field, file_name, content);
  return post(find(form + "/@action"), "multipart/form-data; boundary=cut", body);
}

std::string Browser::text() const { return find("normalize-space(/)"); }

std::string Browser::find(const std::string& xpath) const {
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> page(
      htmlReadMemory(page_.body.data(), static_cast<int>(page_.body.size()), nullptr, "UTF-8",
                     HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING),
      xmlFreeDoc);
  if (!page) return "";
  const std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> context(
      xmlXPathNewContext(page.get()), xmlXPathFreeContext);
  const std::string expression = fmt::format("string({})", xpath);
  const std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)> value(
      xmlXPathEval(reinterpret_cast<const xmlChar*>(expression.c_str()), context.get()),
      xmlXPathFreeObject);
  if (!value) throw std::logic_error("Not XPath: " + xpath);
  return reinterpret_cast<const char*>(value->stringval);
}

std::string Browser::cookies() const {
  std::string line;
  for (const auto& [name, value] : cookies_) {
    line += fmt::format("{}{}={}", line.empty() ? "" : "; ", name, value);
  }
  return line;
}

Headers Browser::credentials() const {
  Headers headers;
  if (!cookies_.empty()) headers.emplace_back("Cookie", cookies());
  if (!authorization_.empty()) headers.emplace_back("Authorization", authorization_);
  return headers;
}

void Browser::log_in_with_basic(const std::string& user, const std::string& password) {
  const std::string pair = user + ":" + password;
  std::string encoded(2 * pair.size() + 4, '\0');
  encoded.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                                 reinterpret_cast<const unsigned char*>(pair.data()),
                                 static_cast<int>(pair.size())));
  authorization_ = "Basic " + encoded;
}

const Response& Browser::load(std::string_view method, std::string_view url, Headers headers,
                              std::string_view body) {
  std::string next(url);
  for (int redirects = 0; redirects < kMostRedirects; ++redirects) {
    boost::urls::url resolved("http://server" + target_);
    resolved.resolve(boost::urls::url_view(next)).value();
    target_ = resolved.encoded_target();
    headers.emplace_back("Host", fmt::format("127.0.0.1:{}", server_.port()));
    for (auto& field : credentials()) headers.push_back(std::move(field));
    page_ = server_.request(method, target_, headers, body);
    for (const std::string& cookie : page_.all("Set-Cookie")) {
      const std::size_t equals = cookie.find('=');
      cookies_[cookie.substr(0, equals)] = cookie.substr(equals + 1, cookie.find(';') - equals - 1);
    }
    if (page_.status / 100 != 3 || !page_.header("Location")) return page_;
    next = *page_.header("Location");
    method = "GET";
    headers.clear();
    body = {};
  }
  throw std::runtime_error("The redirects do not end: " + target_);
}

std::string Browser::form_with(const Fields& typed) const {
  std::string form = "(//form";
  for (const auto& [name, value] : typed) form += fmt::format("[.//*[@name='{}']]", name);
  form += ")[1]";
  if (find("count(" + form + ")") == "1") return form;
  throw std::runtime_error(fmt::format("{} answered {} without {}: {}", target_, page_.status, form,
                                       text().substr(0, 2000)));
}

Fields Browser::values_of(const std::string& form, Fields typed) const {
  const std::string inputs =
      fmt::format("({}//input[@name][not(@type) or @type='hidden' or @type='text'])", form);
  for (int i = std::stoi(find("count" + inputs)); i > 0; --i) {
    const std::string input = fmt::format("{}[{}]", inputs, i);
    typed.emplace(find(input + "/@name"), find(input + "/@value"));
  }
  return typed;
}

}  // namespace cattery::test
