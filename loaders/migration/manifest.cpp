#include "loaders/migration/manifest.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "loaders/migration/names.h"

namespace cattery::migration {
namespace {

// Java joins the bytes of a line before it decodes them, so a break may fall anywhere.
std::string folded(std::string_view line) {
  constexpr std::size_t kWidth = 71;
  std::string result(line.substr(0, kWidth));
  for (std::size_t at = kWidth; at < line.size(); at += kWidth) {
    result.append("\r\n ").append(line.substr(at, kWidth));
  }
  return result + "\r\n";
}

}  // namespace

std::string convert_manifest(std::string_view text) {
  std::string joined(text);
  boost::replace_all(joined, "\r\n", "\n");
  std::ranges::replace(joined, '\r', '\n');
  boost::replace_all(joined, "\n ", "");

  std::istringstream lines(move_names(joined).value_or(joined));
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    if (!boost::iends_with(line.substr(0, line.find(':')), "-Digest")) result += folded(line);
  }
  return result;
}

}  // namespace cattery::migration
