#pragma once

#include <string_view>

namespace cattery::linkage {

// Something that JDK 8 offered, and that a later JDK removed or closed.
struct Habit {
  std::string_view prefix;  // Of internal names.
  int ended_in;             // The first JDK without it.
  std::string_view fix;
};

// The habit that a class, such as "javax/xml/bind/JAXB", belongs to; or null.
const Habit* habit_of(std::string_view class_name);

}  // namespace cattery::linkage
