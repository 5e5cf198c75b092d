#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cattery::http {

bool equals_ignoring_case(std::string_view a, std::string_view b);

// Header fields in their order, held as they go on the wire: "Name: value\r\n" for each.
// Names are compared without regard to case. Views last until the next change.
class Fields {
 public:
  Fields() = default;

  // Takes `wire` unchecked, so it must come from code that keeps control characters out.
  static Fields from_wire(std::string wire);

  // Control characters in `value`, but for tabs, become spaces.
  Fields& add(std::string_view name, std::string_view value);
  Fields& remove(std::string_view name);

  std::optional<std::string_view> find(std::string_view name) const;
  std::vector<std::string_view> find_all(std::string_view name) const;
  std::string_view wire() const { return wire_; }

 private:
  std::string wire_;
};

}  // namespace cattery::http
