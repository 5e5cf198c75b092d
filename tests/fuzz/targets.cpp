#include "tests/fuzz/targets.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <stdexcept>

#include "loaders/archive/plan.h"
#include "loaders/classfile/annotation.h"
#include "loaders/classfile/describe.h"
#include "loaders/classfile/format.h"
#include "loaders/classfile/rewrite.h"
#include "loaders/classpath/manifest.h"
#include "server/http/cookies.h"
#include "server/http/http1/request_reader.h"
#include "server/http/multipart.h"
#include "server/http/static_file.h"
#include "server/http/syntax.h"
#include "server/http/target.h"

namespace cattery::fuzz {
namespace {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

bool has_control(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; });
}

// False if it finds the class file unsound.
bool passes(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const classfile::FormatError&) {
    return false;
  } catch (const classfile::Unfit&) {
    return false;
  }
}

bool class_file(std::string_view input) {
  classfile::ClassFile file;
  if (!passes([&] { file = classfile::parse(input); })) return false;
  passes([&] { classfile::check_format(file); });
  passes([&] { classfile::describe(file); });
  passes([&] { classfile::runtime_annotations(file.pool, file.attributes); });
  const auto rename = [](std::string_view text) -> std::optional<std::string> {
    if (!has(text, "java")) return std::nullopt;
    return boost::replace_all_copy(std::string(text), "java", "jakarta");
  };
  std::optional<std::string> copy;
  if (passes([&] { copy = classfile::rewrite(input, rename); }) && copy) {
    require(classfile::parse(*copy).methods.size() == file.methods.size(),
            "a rewrite keeps the methods");
  }
  return true;
}

bool manifest(std::string_view input) {
  const classpath::Manifest parsed(input);
  const classpath::Manifest again("Other: x\r\n" + std::string(input));
  const std::string_view value = parsed.of("a/", "Sealed");
  require(!has(value, "\n") && !has(value, "\r"), "a value is one line");
  require(value == parsed.of("a/", "SEALED"), "a name's case does not count");
  require(value == again.of("a/", "Sealed") || input.starts_with(' ') || input.starts_with('\xef'),
          "one attribute does not change another");
  return !value.empty();
}

bool path(std::string_view input) {
  const auto result = http::parse_target(input);
  const auto* target = std::get_if<http::Target>(&result);
  if (!target) return false;
  const std::string& found = target->path;
  require(found.starts_with('/') && !has(found, "//"), "a path has no empty segment");
  require(!has(found + "/", "/./") && !has(found + "/", "/../"), "a path has no dot segment");
  require(!has(found, "\\") && !has_control(found), "a path has no backslash or control");
  const auto again = http::parse_target(http::encode_path(found));
  require(again.index() == 0 && std::get<0>(again).path == found, "a path comes back from a URL");
  return true;
}

bool cookie(std::string_view input) {
  const std::vector<http::Cookie> cookies = http::parse_cookies(input);
  std::string text;
  for (const auto& [name, value] : cookies) {
    require(http::syntax::is_token(name), "a cookie's name is a token");
    require(!has(value, ";") && !has_control(value), "a cookie's value ends nothing");
    text += fmt::format("{}={}; ", name, value);
  }
  require(http::parse_cookies(text) == cookies, "cookies come back from their text");
  return !cookies.empty();
}

// Empty for a body that is refused.
std::string parts_of(std::string_view body, std::size_t piece) {
  http::MultipartParser parser("multipart/form-data; boundary=B", std::nullopt,
                               {.file_size_threshold = body.size(),
                                .max_form_size = 2000,
                                .max_parts = 8,
                                .max_head_size = 300});
  for (std::size_t at = 0; at < body.size(); at += piece) parser.feed(body.substr(at, piece));
  const auto result = parser.finish();
  if (result.index() != 0) return "";
  std::string text = "parts";
  for (const http::Part& part : std::get<0>(result)) {
    require(part.size == part.content.size() && !has(part.content, "\r\n--B"),
            "a part ends at its boundary");
    text += fmt::format("|{}|{}|{}|{}", part.fields.wire(), part.name, part.filename.value_or("-"),
                        part.content);
  }
  return text;
}

bool multipart(std::string_view input) {
  const std::string whole = parts_of(input, input.size());
  require(parts_of(input, 1 + input.size() % 9) == whole, "parts are the same however they arrive");
  return !whole.empty();
}

// A line each for the file's size and for the fields.
bool range(std::string_view input) {
  const std::uint64_t size =
      std::strtoull(std::string(http::syntax::take_until(input, '\n')).c_str(), nullptr, 10) %
      (std::uint64_t{1} << 50);
  http::Fields fields;
  for (const char* name : {"Range", "If-Range", "If-None-Match", "If-Match", "If-Modified-Since"}) {
    const std::string_view value = http::syntax::take_until(input, '\n');
    if (!value.empty()) fields.add(name, value);
  }
  const http::FileAnswer answer =
      http::answer_file("GET", fields, {size, 784'111'777'000, "text/plain", 1});
  std::uint64_t of_file = 0;
  std::uint64_t length = 0;
  for (const auto& [before, offset, count] : answer.parts) {
    require(offset <= size && count <= size - offset, "a range is inside the file");
    of_file += count;
    length += before.size() + count;
  }
  require(of_file <= size, "ranges come to no more than the file");
  require(answer.parts.empty() || answer.head.content_length == length, "the length is the body's");
  return answer.head.status == 206;
}

// The requests that are whole. What follows them may be refused sooner or later.
std::string requests_in(std::string_view input, std::size_t piece) {
  http::RequestReader reader(1 << 16);
  std::string whole;
  std::string current;
  while (!input.empty()) {
    const std::span<char> room = reader.prepare();
    const std::size_t size = input.copy(room.data(), std::min(room.size(), piece));
    input.remove_prefix(size);
    reader.commit(size);
    for (;;) {
      if (current.empty()) {
        const auto head = reader.read_head();
        if (std::holds_alternative<http::Refusal>(head)) return whole;
        if (std::holds_alternative<http::NeedMore>(head)) break;
        const http::Request& request = std::get<http::RequestHead>(head).request;
        require(!request.chunked || request.fields.find_all("Content-Length").empty(),
                "a body has one length");
        current =
            fmt::format("{} {}\n{}", request.method, request.target.path, request.fields.wire());
      }
      std::optional<std::string_view> body;
      while ((body = reader.body()) && !body->empty()) {
        current += *body;
        reader.consume_body(body->size());
      }
      if (!body) return whole;
      if (!reader.body_complete()) break;
      whole += std::exchange(current, "");
      if (!reader.keep_alive()) return whole;
      reader.next_request();
    }
  }
  return whole;
}

bool request(std::string_view input) {
  const std::string whole = requests_in(input, input.size());
  require(requests_in(input, 1 + input.size() % 9) == whole,
          "requests are the same however they arrive");
  return !whole.empty();
}

bool zip(std::string_view input) try {
  const http::OpenFile file(::memfd_create("zip", MFD_CLOEXEC));
  require(::write(file.get(), input.data(), input.size()) == std::ssize(input), "it is written");
  const archive::Zip opened(fmt::format("/proc/self/fd/{}", file.get()));
  archive::Budget budget({.bytes = 1 << 20, .entries = 1000});
  for (const auto& [name, index] : archive::make_plan(opened, "", budget)) {
    require(!name.starts_with('/') && !has("/" + name + "/", "/../"), "an entry stays inside");
    require(opened.read(index).size() == opened.entries()[index].size, "an entry has its size");
  }
  return true;
} catch (const archive::Error&) {
  return false;
}

}  // namespace

const std::map<std::string, Target>& targets() {
  static const std::map<std::string, Target> all{
      {"class_file", class_file}, {"cookie", cookie}, {"manifest", manifest},
      {"multipart", multipart},   {"path", path},     {"range", range},
      {"request", request},       {"zip", zip}};
  return all;
}

}  // namespace cattery::fuzz
