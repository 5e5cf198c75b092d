#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cattery::fuzz {

// Gives one parser any bytes, and throws std::logic_error if what comes out breaks its contract.
// True if the parser made something of them.
using Target = std::function<bool(std::string_view input)>;

const std::map<std::string, Target>& targets();

// Sound inputs for that target.
std::vector<std::string> seeds_for(const std::string& target);

}  // namespace cattery::fuzz
