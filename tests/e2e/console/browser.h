#pragma once

#include <boost/json/value.hpp>
#include <string>

#include "tests/support/daemon.h"

namespace cattery::test {

// WebDriver's codes.
inline const std::string kTab = "\uE004";
inline const std::string kEnter = "\uE007";
inline const std::string kEscape = "\uE00C";

// A headless Chromium, through chromedriver. A call that fails throws std::runtime_error.
class Browser {
 public:
  Browser();
  ~Browser();

  void open(const std::string& url) const;
  // The body of a function, whose result it gives.
  boost::json::value run(const std::string& script, boost::json::array arguments = {}) const;
  // What the user sees in the first element that `selector` finds. Empty if there is none.
  std::string text(const std::string& selector) const;
  bool comes_to_show(const std::string& selector, const std::string& wanted) const;

  // To whatever has the focus. Each character is a key.
  void press(const std::string& keys) const;
  // Presses Tab until the focus is on something with that id, label or text.
  void tab_to(const std::string& name) const;
  void drop(const std::filesystem::path& file) const;

  // What the page has logged or been refused since the last call, a line each.
  std::string complaints() const;
  // Saves it in build/screenshots.
  void screenshot(const std::string& name) const;
  // A command of the DevTools protocol.
  void emulate(const std::string& command, boost::json::object parameters) const;

 private:
  boost::json::value call(const std::string& method, const std::string& path,
                          const boost::json::object& body = {}) const;

  Daemon driver_;
  std::string session_ = "/session";
};

}  // namespace cattery::test
