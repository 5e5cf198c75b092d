#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace cattery::fuzz {
namespace {

std::string mutated(const std::vector<std::string>& seeds, std::mt19937& random) {
  std::string input = seeds[random() % seeds.size()];
  for (std::size_t changes = 1 + random() % 3; changes > 0 && !input.empty(); --changes) {
    const std::string& other = seeds[random() % seeds.size()];
    const std::size_t at = random() % input.size();
    const std::size_t size = 1 + random() % 12;
    const std::string piece = other.substr(random() % other.size(), size);
    switch (random() % 5) {
      case 0:
        input.erase(at, size);
        break;
      case 1:
        input.insert(at, piece);
        break;
      case 2:
        input.replace(at, piece.size(), piece);
        break;
      default:
        input[at] = static_cast<char>(random());
    }
  }
  return input;
}

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  for (const auto& [name, target] : targets()) names.push_back(name);
  return names;
}

using Properties = testing::TestWithParam<std::string>;

TEST_P(Properties, HoldForChangedSeeds) {
  const std::vector<std::string> seeds = seeds_for(GetParam());
  // scripts/fuzz starts from them.
  if (const char* corpus = std::getenv("CATTERY_CORPUS")) {
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      test::write_file(std::filesystem::path(corpus) / GetParam() / std::to_string(i), seeds[i]);
    }
  }
  std::mt19937 random(1);
  const int rounds = GetParam() == "class_file" ? 1000 : 10'000;
  int understood = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string input = mutated(seeds, random);
    // In a block of its own size, so that ASan sees a read past its end.
    const std::vector<char> exact(input.begin(), input.end());
    ASSERT_NO_THROW(understood += targets().at(GetParam())({exact.data(), exact.size()}))
        << testing::PrintToString(input);
  }
  EXPECT_GT(understood, rounds / 50);
  EXPECT_LT(understood, rounds);
}

INSTANTIATE_TEST_SUITE_P(Each, Properties, testing::ValuesIn(target_names()),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace cattery::fuzz
