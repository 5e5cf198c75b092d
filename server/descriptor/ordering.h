#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loaders/classpath/index.h"
#include "server/descriptor/xml.h"

namespace cattery::descriptor {

// One of an app's jars.
struct Fragment {
  const classpath::Source* source = nullptr;
  std::optional<Document> document;  // Its META-INF/web-fragment.xml.
};

struct OrderedFragments {
  std::vector<Fragment> fragments;  // Without those that an absolute ordering leaves out.
  bool is_declared = false;         // Whether any descriptor has an ordering.
  std::vector<std::string> warnings;
};

// The app's jars in the order of Servlet 6.1 section 8.2.2, and in class path order where that
// leaves a choice. `absolute` is web.xml's <absolute-ordering>, or nullptr.
// Throws std::runtime_error if a fragment cannot be read, or no order satisfies them all.
OrderedFragments order_fragments(const classpath::ClassPathIndex& classes, const Element* absolute,
                                 const PropertyLookup& property);

}  // namespace cattery::descriptor
