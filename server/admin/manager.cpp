#include "server/admin/manager.h"

#include <openssl/evp.h>

#include "server/admin/manager_commands.h"
#include "server/admin/token.h"
#include "server/log/log.h"

namespace cattery::admin {
namespace {

constexpr std::string_view kManagerPath = "/manager/text";

std::string to_base64(std::string_view text) {
  std::string encoded(text.size() * 2 + 4, '\0');
  encoded.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                                 reinterpret_cast<const unsigned char*>(text.data()),
                                 static_cast<int>(text.size())));
  return encoded;
}

void send_text(http::Exchange& exchange, int status, std::string_view text,
               http::Fields fields = {}) {
  fields.add("Content-Type", "text/plain;charset=utf-8").add("Cache-Control", "no-store");
  fields.add("X-Content-Type-Options", "nosniff");
  exchange.begin({.status = status, .fields = std::move(fields), .content_length = std::nullopt});
  exchange.finish(text);
}

// Clients look at the first word, and not at the status.
std::string failure_line(std::string_view cause) {
  return "FAIL - " + log::printable(cause, " ") + "\n";
}

}  // namespace

Manager::Manager(deploy::Services& services, deploy::Deployer& deployer, const std::string& token)
    : services_(services), deployer_(deployer), credentials_(to_base64("admin:" + token)) {}

bool Manager::is_addressed(const http::Request& request) {
  return (request.target.path + "/").starts_with(std::string(kManagerPath) + "/");
}

bool Manager::admits(http::Exchange& exchange) const {
  const http::Fields& fields = exchange.request().fields;
  // A browser remembers the password, and would send it for any site's page that has a link here.
  const std::string_view site = fields.find("Sec-Fetch-Site").value_or("none");
  if (site != "none" && site != "same-origin") {
    send_text(exchange, 403, failure_line("A page of another site cannot call the manager."));
    return false;
  }
  if (is_authorised(fields, "Basic", credentials_)) return true;
  send_text(exchange, 401,
            failure_line("Log in as admin, with the contents of work/admin.token as the password."),
            http::Fields().add("WWW-Authenticate", R"(Basic realm="Cattery")"));
  return false;
}

void Manager::answer(http::Exchange& exchange) const {
  const http::Request& request = exchange.request();
  // Ant's tasks ask with OPTIONS before an upload.
  if (request.method != "GET" && request.method != "PUT") {
    return send_text(exchange, request.method == "OPTIONS" ? 200 : 405, "",
                     http::Fields().add("Allow", "GET, PUT, OPTIONS"));
  }
  try {
    const std::string command = request.target.path.substr(kManagerPath.size());
    send_text(exchange, 200, run_manager_command(command, exchange, services_, deployer_));
  } catch (const std::exception& error) {
    // A client that is still sending would not read the answer.
    for (std::string unwanted(64 << 10, '\0'); exchange.read(unwanted).size > 0;) continue;
    send_text(exchange, 200, failure_line(error.what()));
  }
}

}  // namespace cattery::admin
