#pragma once

#include <optional>

#include "loaders/linkage/findings.h"
#include "loaders/linkage/hierarchy.h"
#include "loaders/linkage/loading.h"

namespace cattery::linkage {

// Links classes that have loaded, and tells `findings` what fails.
class Linker {
 public:
  Linker(World& world, Loading& loading, Findings& findings)
      : world_(world), loading_(loading), findings_(findings) {}

  // Resolves what the code of `type` uses: section 5.4.3 of the JVM specification.
  void link_references(const Class& type);
  // Selects the methods that `type` inherits: sections 5.4.2 and 5.4.6. It goes by which methods
  // are called, so the references of all classes come first.
  void link_inheritance(const Class& type);

 private:
  std::optional<Problem> reference_problem(const Class& user, const Use& use, const Class& type);
  std::optional<Problem> member_problem(const Class& user, const Use& use, const Class& type);
  const std::optional<Problem>& handler_problem(const Class& type);
  bool may_access(const Class& user, const Class& named, const Declared& member);
  const Class* nest_host(const Class& type);

  void link_inherited(const Class& type, const Declared& method);
  std::optional<Problem> selection_problem(const Class& type, const Declared& method,
                                           const std::vector<Declared>& selected);

  // Section 5.3.4: `user` and the member's class must mean the same classes by its descriptor.
  std::optional<Problem> constraint_problem(const Class& user, std::string_view verb,
                                            const Declared& member);

  World& world_;
  Loading& loading_;
  Findings& findings_;
  Hierarchy hierarchy_;
  std::map<const Class*, std::optional<Problem>> handler_problems_;
};

}  // namespace cattery::linkage
