#include "tests/e2e/console/browser.h"

#include <gtest/gtest.h>

#include <boost/beast/core/detail/base64.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "tests/support/chromium.h"
#include "tests/support/client.h"
#include "tests/support/process.h"

namespace cattery::test {

using boost::json::array;
using boost::json::object;
using boost::json::value;

Browser::Browser() {
  driver_.start({"chromedriver", "--port=" + std::to_string(driver_.port())});
  std::vector<std::string> options = chromium_options(driver_.folder() / "profile");
  options.emplace_back("--window-size=1280,1000");
  options.emplace_back("--remote-debugging-pipe");  // So it ends with its driver.
  const object wanted{{"goog:chromeOptions", object{{"args", boost::json::value_from(options)}}},
                      {"goog:loggingPrefs", object{{"browser", "WARNING"}}}};
  const value made = call("POST", "", {{"capabilities", object{{"alwaysMatch", wanted}}}});
  session_ += "/" + std::string(made.at("sessionId").as_string());
}

Browser::~Browser() { EXPECT_NO_THROW(call("DELETE", "")); }

value Browser::call(const std::string& method, const std::string& path, const object& body) const {
  const Response response =
      Connection(driver_.port())
          .request(method, session_ + path, {}, method == "POST" ? serialize(body) : "");
  if (response.status != 200) throw std::runtime_error(path + ": " + response.body);
  return response.json().at("value");
}

void Browser::open(const std::string& url) const { call("POST", "/url", {{"url", url}}); }

value Browser::run(const std::string& script, array arguments) const {
  return call("POST", "/execute/sync", {{"script", script}, {"args", std::move(arguments)}});
}

std::string Browser::text(const std::string& selector) const {
  const char* script =
      "const found = document.querySelector(arguments[0]);"
      "return found?.checkVisibility() ? found.innerText : ''";
  return std::string(run(script, array{value(selector)}).as_string());
}

bool Browser::comes_to_show(const std::string& selector, const std::string& wanted) const {
  if (eventually([&] { return text(selector).find(wanted) != std::string::npos; })) return true;
  ADD_FAILURE() << selector << " lacks " << wanted << ":\n" << text(selector);
  return false;
}

void Browser::press(const std::string& keys) const {
  array actions;
  for (std::size_t at = 0, end = 1; at < keys.size(); at = end++) {
    while (end < keys.size() && (keys[end] & 0xc0) == 0x80) ++end;
    for (const char* type : {"keyDown", "keyUp"}) {
      actions.push_back(object{{"type", type}, {"value", keys.substr(at, end - at)}});
    }
  }
  const object keyboard{{"type", "key"}, {"id", "keyboard"}, {"actions", actions}};
  call("POST", "/actions", {{"actions", array{keyboard}}});
}

void Browser::tab_to(const std::string& name) const {
  const char* script =
      "const at = document.activeElement;"
      "return [at.id, at.ariaLabel, at.innerText.split(' ')[0]].includes(arguments[0])";
  for (int presses = 0; presses < 100; ++presses) {
    if (run(script, array{value(name)}).as_bool()) return;
    press(kTab);
  }
  throw std::runtime_error("Tab does not lead to " + name);
}

void Browser::drop(const std::filesystem::path& file) const {
  const object data{
      {"items", array()}, {"files", array{value(file.string())}}, {"dragOperationsMask", 1}};
  for (const char* type : {"dragEnter", "dragOver", "drop"}) {
    emulate("Input.dispatchDragEvent", {{"type", type}, {"x", 300}, {"y", 30}, {"data", data}});
  }
}

void Browser::emulate(const std::string& command, object parameters) const {
  call("POST", "/goog/cdp/execute", {{"cmd", command}, {"params", std::move(parameters)}});
}

std::string Browser::complaints() const {
  std::string lines;
  const value entries = call("POST", "/se/log", {{"type", "browser"}});
  for (const value& entry : entries.as_array()) {
    const std::string message(entry.at("message").as_string());
    if (message.find("responded with a status of 4") == std::string::npos) lines += message + "\n";
  }
  return lines;
}

void Browser::screenshot(const std::string& name) const {
  namespace base64 = boost::beast::detail::base64;
  const std::string text(call("GET", "/screenshot").as_string());
  std::string png(base64::decoded_size(text.size()), '\0');
  png.resize(base64::decode(png.data(), text.data(), text.size()).first);
  write_file(build_dir() / "screenshots" / (name + ".png"), png);
}

}  // namespace cattery::test
