#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "loaders/classpath/index.h"
#include "loaders/delegation/policy.h"
#include "loaders/delegation/routes.h"

namespace cattery::delegation {

using Class = void*;  // Only the core knows what it points to. Null is a miss.

// What the JVM does for one loader and one class name. Any of these may re-enter the loader, and
// what they throw passes through.
class Core {
 public:
  virtual Class cached(const classpath::ResourceEntry& entry) = 0;
  virtual Class find_loaded() = 0;
  virtual Class from_system() = 0;
  virtual Class define(const classpath::ResourceEntry& entry) = 0;  // And caches it.
  virtual Class from_parent() = 0;

 protected:
  ~Core() = default;
};

enum class Step { cache, loaded, system, self, parent };

std::string_view name_of(Step step);

// A resource's path in an index. Apps written for Tomcat ask for "/app.properties" and "a/../b"
// too. A closing slash stays.
std::string normal_name(std::string_view name);

struct Answer {
  Class type = nullptr;
  Step step = Step::parent;

  explicit operator bool() const { return type != nullptr; }
};

// The logic of one class loader. Immutable, so any thread may use it.
class Loader {
 public:
  enum class Sight { everything, common_api };  // How much of its parent it sees.

  // Without a `parent`, the JDK is the next above it.
  Loader(std::shared_ptr<const classpath::ClassPathIndex> index, const Policy& policy,
         std::shared_ptr<const Loader> parent, Sight sight = Sight::everything);

  const classpath::ClassPathIndex& index() const { return *index_; }
  const Loader* parent() const { return parent_.get(); }
  const Policy& policy() const { return policy_; }
  Sight sight() const { return sight_; }
  const Routes& routes() const { return routes_; }
  Route route(std::string_view path) const;

  // The five steps. The caller holds the lock for `name`, such as "com.shop.Cart".
  Answer load_class(std::string_view name, Core& core) const;
  // The class file that this loader would define `name` from, or nullptr.
  const classpath::ResourceEntry* own_class(std::string_view name) const;

  // Every copy of a resource that this loader sees, the winner first. One element is null: that is
  // the place of what the JDK and its agents hold.
  std::vector<const classpath::ResourceEntry*> resources(std::string_view name) const;
  std::vector<const classpath::ResourceEntry*> own_resources(std::string_view name) const;

 private:
  std::vector<const classpath::ResourceEntry*> parent_resources(std::string_view path) const;
  bool lists_only_hidden_providers(const classpath::ResourceEntry& entry) const;

  std::shared_ptr<const classpath::ClassPathIndex> index_;
  Policy policy_;
  Routes routes_;
  std::shared_ptr<const Loader> parent_;
  Sight sight_;
};

}  // namespace cattery::delegation
