#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace cattery::admin {

// Prometheus's text format, written a family at a time.
class Exposition {
 public:
  using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  static constexpr std::string_view kMediaType = "text/plain; version=0.0.4; charset=utf-8";

  void begin(std::string_view name, std::string_view type, std::string_view help);
  // A sample of the last family. `suffix` is for the parts of a histogram or a summary.
  void add(Labels labels, auto value, std::string_view suffix = "") {
    add_text(labels, fmt::to_string(value), suffix);
  }

  const std::string& text() const { return text_; }

 private:
  void add_text(Labels labels, std::string_view value, std::string_view suffix);

  std::string family_;
  std::string text_;
};

}  // namespace cattery::admin
