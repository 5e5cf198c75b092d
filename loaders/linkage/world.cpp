#include "loaders/linkage/world.h"

#include <atomic>
#include <future>

#include "loaders/classfile/names.h"

namespace cattery::linkage {
namespace {

constexpr std::string_view kClassFileSuffix = ".class";

}  // namespace

// Stands in for the JVM, so that the loader's own steps decide.
class World::Steps final : public delegation::Core {
 public:
  Steps(World& world, const delegation::Loader& loader, Symbol name)
      : world_(world), loader_(loader), name_(name) {}

  delegation::Class cached(const classpath::ResourceEntry&) override { return nullptr; }
  delegation::Class find_loaded() override { return nullptr; }
  delegation::Class from_system() override { return world_.find(nullptr, name_); }
  delegation::Class define(const classpath::ResourceEntry& entry) override {
    return world_.define(loader_, entry, name_);
  }
  delegation::Class from_parent() override { return world_.find(loader_.parent(), name_); }

 private:
  World& world_;
  const delegation::Loader& loader_;
  Symbol name_;
};

bool is_class_file(const classpath::ResourceEntry& entry) {
  const std::string_view path = entry.path;
  return !entry.is_folder && path.ends_with(kClassFileSuffix) &&
         path.find('.') == path.size() - kClassFileSuffix.size() &&
         !path.ends_with("-info.class") && !path.starts_with("META-INF/");
}

Layer World::layer_of(const delegation::Loader* loader) const {
  if (loader == &app_) return Layer::app;
  if (loader == app_.parent()) return Layer::shared;
  return loader ? Layer::common : Layer::system;
}

Class* World::find(const delegation::Loader* loader, Symbol name) {
  auto& answers = answers_.at(static_cast<std::size_t>(layer_of(loader)));
  if (const auto known = answers.find(name); known != answers.end()) return known->second;
  Class* answer = nullptr;
  if (loader) {
    Steps steps(*this, *loader, name);
    answer =
        static_cast<Class*>(loader->load_class(classfile::binary_name(name.text()), steps).type);
  } else {
    answer = from_system(name);
  }
  answers.emplace(name, answer);
  return answer;
}

const Jdk::Package* World::jdk_package(std::string_view name) {
  auto known = packages_.find(name);
  if (known == packages_.end()) {
    known = packages_.emplace(symbol(name).text(), jdk_.package(name)).first;
  }
  return known->second ? &*known->second : nullptr;
}

Class* World::from_system(Symbol name) {
  const Jdk::Package* module = jdk_package(package_of(name.text()));
  const auto bytes = module ? jdk_.read(name.text()) : jdk_.read_from_agents(name.text());
  if (!bytes) return nullptr;
  classes_.push_back({.name = name,
                      .module = module,
                      .state = Class::State::read,
                      .outline = outline_of(*bytes, symbols_, Depth::declarations)});
  return &classes_.back();
}

Class* World::define(const delegation::Loader& loader, const classpath::ResourceEntry& entry,
                     Symbol name) {
  if (name.text().starts_with("java/")) return nullptr;  // Only the JDK may define these.
  const Layer layer = layer_of(&loader);
  const bool is_loose = entry.source->role() == classpath::Source::Role::classes;
  classes_.push_back({.name = name,
                      .layer = layer,
                      .loader = &loader,
                      .entry = &entry,
                      .is_own = layer == Layer::app && is_loose});
  return &classes_.back();
}

Outline World::outline(const classpath::ResourceEntry& entry, Depth depth) {
  Outline unread;
  try {
    if (entry.size <= classpath::kLargestRead) return outline_of(entry.read(), symbols_, depth);
    unread.defect = {Kind::class_format, "it is larger than 64 MiB"};
  } catch (const std::runtime_error& error) {
    const std::string_view text = error.what();
    unread.defect = {Kind::class_format, std::string(text.substr(0, text.rfind(". ")))};
  }
  return unread;
}

void World::read(Class& type) {
  if (type.state != Class::State::found) return;
  const Depth depth = type.layer >= Layer::shared ? Depth::uses : Depth::declarations;
  type.outline = outline(*type.entry, depth);
  type.state = Class::State::read;
}

std::vector<Class*> World::read_app(unsigned threads, const std::stop_token& stop) {
  std::vector<Class*> defined;
  for (const auto& source : app_.index().sources()) {
    if (stop.stop_requested()) return {};
    for (const classpath::ResourceEntry& entry : source->entries()) {
      if (!is_class_file(entry)) continue;
      std::string_view name = entry.path;
      name.remove_suffix(kClassFileSuffix.size());
      Class* type = find(&app_, symbol(name));
      if (type && type->entry == &entry) defined.push_back(type);
    }
  }

  // Reading a class touches only that class and the symbols.
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    constexpr std::size_t kBatch = 32;
    while (!stop.stop_requested()) {
      const std::size_t first = next.fetch_add(kBatch);
      if (first >= defined.size()) return;
      for (auto i = first; i < std::min(first + kBatch, defined.size()); ++i) read(*defined[i]);
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return defined;
}

}  // namespace cattery::linkage
