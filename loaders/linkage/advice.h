#pragma once

#include <string>

#include "loaders/linkage/jdk8.h"
#include "loaders/linkage/world.h"

namespace cattery::linkage {

// What the class path says about a class that a loader cannot find.
struct Absence {
  const Habit* habit = nullptr;
  const classpath::Source* out_of_sight = nullptr;  // It holds the class, for another loader.
  const Class* neighbour = nullptr;                 // Another class of the package.
};

Absence absence_of(World& world, const delegation::Loader* loader, Symbol name);

struct Advice {
  std::string cause;  // It goes on from the problem's claim, and ends the sentence.
  std::string fix;
};

Advice advise_on_absence(const World& world, const Class* caller, Symbol name,
                         const Absence& absence);
// For any other problem.
Advice advise(World& world, const Problem& problem);

}  // namespace cattery::linkage
