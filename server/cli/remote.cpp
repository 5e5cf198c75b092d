#include "server/cli/remote.h"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/json/parse.hpp>
#include <cstdlib>

#include "server/admin/token.h"
#include "server/cli/progress.h"
#include "server/deploy/files.h"
#include "server/deploy/home.h"
#include "server/http/client.h"

namespace cattery::cli {
namespace {

void address_to(const Remote& remote, http::ClientRequest& request) {
  const deploy::Home home{std::filesystem::absolute(remote.home).lexically_normal()};
  const char* token = std::getenv("CATTERY_TOKEN");
  if (!remote.url.empty()) {
    if (!token) {
      throw std::runtime_error("With --url, set CATTERY_TOKEN to the server's work/admin.token.");
    }
    request.base_url = remote.url;
    request.bearer_token = boost::trim_copy(std::string(token));
    return;
  }
  const std::optional<std::string> url = deploy::read_text(home.url_file());
  if (!url) {
    throw std::runtime_error(fmt::format(
        "No server has run in {}. Name its home with --home, or use --url and CATTERY_TOKEN.",
        home.root.string()));
  }
  request.base_url = boost::trim_copy(*url);
  request.bearer_token = admin::read_token(home.token_file());
}

http::ClientRequest request_to(const Remote& remote, const std::string& method,
                               std::vector<std::string> path) {
  http::ClientRequest request;
  address_to(remote, request);
  request.method = method;
  request.segments = std::move(path);
  request.segments.insert(request.segments.begin(), "api");
  return request;
}

boost::json::value answer_in(const http::ClientResponse& response,
                             const http::ClientRequest& request) {
  boost::json::error_code not_json;
  boost::json::value answer = boost::json::parse(response.body, not_json);
  if (!not_json && response.status < 300) return answer;
  if (response.status == 401) {
    throw std::runtime_error(fmt::format(
        "{} did not accept the token. It is in that server's work/admin.token.", request.base_url));
  }
  const boost::json::value* error = answer.find_pointer("/error", not_json);
  if (error && error->is_string()) throw std::runtime_error(error->get_string().c_str());
  throw std::runtime_error(fmt::format("{} answered {}, and not as Cattery's admin endpoint does.",
                                       request.base_url, response.status));
}

}  // namespace

boost::json::value Remote::call(const std::string& method, std::vector<std::string> path,
                                const std::filesystem::path& body) const {
  http::ClientRequest request = request_to(*this, method, std::move(path));
  request.body = body;
  Progress progress;
  request.on_progress = [&](std::uint64_t sent, std::uint64_t size) { progress.show(sent, size); };
  return answer_in(http::fetch(request), request);
}

boost::json::value Remote::look_up(std::vector<std::string> path) const {
  const http::ClientRequest request = request_to(*this, "GET", std::move(path));
  const http::ClientResponse response = http::fetch(request);
  boost::json::error_code not_json;
  boost::json::value answer = boost::json::parse(response.body, not_json);
  if (response.status == 404 && answer.is_object() && answer.get_object().size() > 1) return answer;
  return answer_in(response, request);
}

void Remote::follow(std::vector<std::string> path,
                    const std::function<bool(const boost::json::value&)>& take) const {
  http::ClientRequest request = request_to(*this, "GET", std::move(path));
  request.on_line = [&](std::string_view line) {
    return take(answer_in({200, std::string(line)}, request));
  };
  const http::ClientResponse response = http::fetch(request);
  if (response.status != 200) answer_in(response, request);
}

}  // namespace cattery::cli
