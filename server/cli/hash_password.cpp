#include "server/cli/hash_password.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <iostream>
#include <stdexcept>

#include "server/password/password.h"

namespace cattery::cli {
namespace {

std::string ask_without_echo(const char* prompt) {
  const char* typed = ::getpass(prompt);
  return typed ? typed : "";
}

std::string typed_password() {
  std::string password = ask_without_echo("Password: ");
  if (!password.empty() && ask_without_echo("Again: ") != password) {
    throw std::runtime_error("The two passwords differ. Try again.");
  }
  return password;
}

std::string piped_password() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::size_t kMostBytes = 4096;
  std::string text(kMostBytes + 1, '\0');
  text.resize(std::cin.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMostBytes) {
    throw std::runtime_error(
        fmt::format("Standard input has over {} bytes. Send only the password.", kMostBytes));
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  text.erase(text.find_last_not_of("\r\n") + 1);
  return text;
}

}  // namespace

std::string read_password() {
  std::string password = ::isatty(STDIN_FILENO) ? typed_password() : piped_password();
  if (password.empty()) throw std::runtime_error("The password is empty, which no login accepts.");
  if (std::ranges::any_of(password, [](unsigned char c) { return std::iscntrl(c) != 0; })) {
    throw std::runtime_error(
        "The password has a line break or another control character. Give it as one line of "
        "UTF-8.");
  }
  // The conversion skips what is not UTF-8.
  if (boost::locale::conv::utf_to_utf<char>(password) != password) {
    throw std::runtime_error(
        "The password is not UTF-8, so no login would match its hash. Set the terminal to UTF-8, "
        "or save the file as that.");
  }
  return password;
}

std::string user_settings(std::string_view user, std::string_view realm,
                          std::string_view password) {
  std::string yaml = fmt::format("password: {}\ndigests:\n", password::hash(password));
  for (const char* algorithm : {"SHA-256", "MD5"}) {
    // A JSON string is a YAML one too.
    const std::string digest = password::digest(algorithm, user, realm, password);
    yaml += fmt::format("  - {}\n", boost::json::serialize(boost::json::string_view(digest)));
  }
  return yaml;
}

}  // namespace cattery::cli
