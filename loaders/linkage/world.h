#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <stop_token>
#include <unordered_map>

#include "loaders/linkage/class.h"

namespace cattery::linkage {

// The classes that an app's loaders would find, each read when it is first needed. It owns them.
// Only one thread may use it.
class World {
 public:
  World(const delegation::Loader& app, const Jdk& jdk) : app_(app), jdk_(jdk) {}

  const delegation::Loader& app() const { return app_; }
  const delegation::Loader& shared() const { return *app_.parent(); }
  const delegation::Loader& common() const { return *shared().parent(); }
  const Jdk& jdk() const { return jdk_; }
  Symbol symbol(std::string_view text) { return symbols_.of(text); }

  // What the five steps of `loader` give, or null. A null loader is the system's.
  Class* find(const delegation::Loader* loader, Symbol name);
  // Gives it its outline.
  void read(Class& type);
  // Of a copy that no loader would define.
  Outline outline(const classpath::ResourceEntry& entry, Depth depth = Depth::declarations);

  // Finds and reads every class that the app's loader would define, in the order of its sources.
  std::vector<Class*> read_app(unsigned threads, const std::stop_token& stop);

 private:
  class Steps;

  const Jdk::Package* jdk_package(std::string_view name);
  Layer layer_of(const delegation::Loader* loader) const;
  Class* from_system(Symbol name);
  Class* define(const delegation::Loader& loader, const classpath::ResourceEntry& entry,
                Symbol name);

  const delegation::Loader& app_;
  const Jdk& jdk_;
  Symbols symbols_;
  std::deque<Class> classes_;
  std::array<boost::unordered_flat_map<Symbol, Class*>, 4> answers_;  // By layer.
  std::unordered_map<std::string_view, std::optional<Jdk::Package>> packages_;
};

// Whether a loader could be asked for the class in this file.
bool is_class_file(const classpath::ResourceEntry& entry);

}  // namespace cattery::linkage
