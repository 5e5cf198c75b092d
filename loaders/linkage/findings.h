#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "loaders/linkage/advice.h"
#include "loaders/linkage/report.h"

namespace cattery::linkage {

// Weighs problems, and gathers those of one conflict into one finding.
class Findings {
 public:
  // `class_path` is what is amiss there. Warnings that follow from one of these are left out.
  Findings(World& world, std::vector<Finding> class_path);

  // `user` is the class that would see the error, in code that `guard` surrounds.
  void add(const Problem& problem, const Class& user, Guard guard) {
    weigh(problem, user, nullptr, guard);
  }
  // The same, where `user` needs a class that cannot be loaded.
  void add_use_of_failed(const Class& failed, const Problem& why, const Class& user, Guard guard) {
    weigh(why, user, &failed, guard);
  }
  // For a class that cannot be loaded, whether or not anything needs it.
  void add_failure(const Class& type);
  void add_absent_named_class(Symbol name);

  Report report() &&;

 private:
  struct Example {
    Problem problem{};
    const Class* user = nullptr;
    const Class* failed = nullptr;
  };
  struct Conflict {
    Severity severity = Severity::warning;
    Example example{};
    std::size_t count = 0;
    std::vector<const Class*> users{};
    std::set<std::string> other_jars{};  // Than the example's.
    std::string second_subject{};
  };
  // The kind, the two sources, and what else tells conflicts apart.
  using Key = std::tuple<Kind, const classpath::Source*, const classpath::Source*, std::string>;

  void weigh(const Problem& problem, const Class& user, const Class* failed, Guard guard);
  bool concerns_libraries(const Problem& problem);
  Key key_of(const Problem& problem, const Class& user);
  const Absence& absence(const Problem& problem);
  const Class* other_side(const Problem& problem);
  Finding finding_of(const Conflict& conflict);

  World& world_;
  std::vector<Finding> findings_;
  std::set<std::pair<std::string, std::string>> overlapping_;
  boost::unordered_flat_map<std::pair<Symbol, const delegation::Loader*>, Absence> absences_;
  boost::unordered_flat_set<Symbol> optional_;
  std::map<Key, std::size_t> positions_;
  std::vector<Conflict> conflicts_;
};

}  // namespace cattery::linkage
