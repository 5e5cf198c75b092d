#pragma once

#include <vector>

#include "server/core/tool_interface.h"

// Questions for the whole heap. Each pauses every app while it is answered.
namespace cattery::unload {

using core::Object;

// The subclasses' too. The pause grows with the heap.
std::vector<Object> instances_of(const Object& type);

// What the top `frames` of a thread's stack refer to. The pause is short.
std::vector<Object> locals_of(const Object& thread, int frames);

// For each of `targets`, whether a chain of references leads to it from a root without touching one
// of `walls`. A class as a wall stands for its instances too, and a thread for its stack. Our own
// hold on a target does not count. The pause grows with the heap.
std::vector<bool> reachable_around(const std::vector<Object>& targets,
                                   const std::vector<Object>& walls);

// For each of `starts`, whether references, weak ones too, lead from it to one of `goals` without
// passing one of `walls`. A class stands for its instances too. The pause grows with what is
// passed.
std::vector<bool> leads_to(const std::vector<Object>& starts, const std::vector<Object>& goals,
                           const std::vector<Object>& walls);

using core::loaded_classes;

}  // namespace cattery::unload
