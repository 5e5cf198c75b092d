#pragma once

#include <deque>
#include <vector>

#include "loaders/linkage/world.h"

namespace cattery::linkage {

// Derives classes from their files, as section 5.3.5 of the JVM specification does.
class Loading {
 public:
  explicit Loading(World& world) : world_(world) {}

  // Gives `type` its supertypes or its failure, which lasts as long as this does.
  void load(Class& type) {
    if (type.state != Class::State::loaded) load_with_supertypes(type);
  }
  // The class that `user` means by `name`, loaded; or null.
  const Class* resolve(const Class& user, Symbol name);

  // The shared loader's classes that were loaded so far.
  const std::vector<Class*>& shared_classes() const { return shared_; }

 private:
  void load_with_supertypes(Class& type);
  void begin(Class& type);
  void fail(Class& type, std::optional<Problem> problem);

  World& world_;
  std::deque<Problem> failures_;
  std::vector<Class*> shared_;
};

// What follows the name of a class that is not accessible: ", which is not public in a.jar".
std::string why_inaccessible(const Class& type, const Class& user);
// For what is package-private in `holder`: a remark if only the loaders part it from `user`.
std::string split_package_remark(const Class& holder, const Class& user);

}  // namespace cattery::linkage
