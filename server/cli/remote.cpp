#include "server/cli/remote.h"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/json/parse.hpp>
#include <cstdlib>

#include "server/admin/token.h"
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

}  // namespace

boost::json::value Remote::call(const std::string& method, std::vector<std::string> path,
                                const std::filesystem::path& body) const {
  http::ClientRequest request;
  address_to(*this, request);
  request.method = method;
  request.segments = std::move(path);
  request.segments.insert(request.segments.begin(), "api");
  request.body = body;
  const http::ClientResponse response = http::fetch(request);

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

}  // namespace cattery::cli
