#include "loaders/delegation/loader.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

namespace cattery::delegation {
namespace {

using classpath::ResourceEntry;
using Entries = std::vector<const ResourceEntry*>;

// The steps, for one name.
struct Search {
  Core& core;
  const ResourceEntry* own;
  bool sees_parent;

  Answer cache() const { return {own ? core.cached(*own) : nullptr, Step::cache}; }
  Answer loaded() const { return {core.find_loaded(), Step::loaded}; }
  Answer system() const { return {core.from_system(), Step::system}; }
  Answer self() const { return {own ? core.define(*own) : nullptr, Step::self}; }
  Answer parent() const { return {sees_parent ? core.from_parent() : nullptr, Step::parent}; }
};

}  // namespace

std::string normal_name(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('/'), name.size()));
  const std::string normal = std::filesystem::path(name).lexically_normal();
  return normal == "." ? "" : normal;
}

std::string_view name_of(Step step) {
  constexpr std::array kNames = {"cache", "loaded", "system", "self", "parent"};
  return kNames.at(static_cast<std::size_t>(step));
}

Loader::Loader(std::shared_ptr<const classpath::ClassPathIndex> index, const Policy& policy,
               std::shared_ptr<const Loader> parent, Sight sight)
    : index_(std::move(index)),
      policy_(policy),
      routes_(policy),
      parent_(std::move(parent)),
      sight_(sight) {}

Route Loader::route(std::string_view path) const {
  if (sight_ == Sight::common_api && share_of(path) == Share::hidden) return Route::child_only;
  return routes_.of(path);
}

Answer Loader::load_class(std::string_view name, Core& core) const {
  const Route way = route(path_of_class(name));
  const bool parent_first = way == Route::parent_first;
  const Search ask{core, own_class(name), parent_ && way != Route::child_only};

  if (const Answer answer = ask.cache()) return answer;
  if (const Answer answer = ask.loaded()) return answer;
  if (const Answer answer = ask.system()) return answer;
  if (const Answer answer = parent_first ? ask.parent() : ask.self()) return answer;
  return parent_first ? ask.self() : ask.parent();
}

const ResourceEntry* Loader::own_class(std::string_view name) const {
  if (name.find('/') != std::string_view::npos) return nullptr;
  const ResourceEntry* entry = index_->find(path_of_class(name));
  return entry && !entry->is_folder ? entry : nullptr;
}

Entries Loader::resources(std::string_view name) const {
  const std::string path = normal_name(name);
  Entries all = own_resources(path);
  const Entries above = parent_resources(path);
  const bool parent_first = route(path) == Route::parent_first;
  all.insert(parent_first ? all.begin() : all.end(), above.begin(), above.end());
  return all;
}

Entries Loader::own_resources(std::string_view name) const {
  std::string path = normal_name(name);
  if (!path.ends_with('/')) return index_->find_all(path);
  path.pop_back();
  Entries folders = index_->find_all(path);
  std::erase_if(folders, [](const ResourceEntry* entry) { return !entry->is_folder; });
  return folders;
}

Entries Loader::parent_resources(std::string_view path) const {
  if (!parent_ || route(path) == Route::child_only) return {nullptr};
  Entries above = parent_->resources(path);
  const bool hides = sight_ == Sight::common_api || routes_.hides_anything();
  if (hides && !service_of_path(path).empty()) {
    std::erase_if(above, [this](const ResourceEntry* entry) {
      return entry && lists_only_hidden_providers(*entry);
    });
  }
  return above;
}

// ServiceLoader fails on a provider that it is told of and cannot load.
bool Loader::lists_only_hidden_providers(const ResourceEntry& entry) const {
  std::istringstream lines(entry.read());
  for (std::string line; std::getline(lines, line);) {
    std::string provider;
    std::istringstream(line.substr(0, line.find('#'))) >> provider;
    if (!provider.empty() && route(path_of_class(provider)) != Route::child_only) return false;
  }
  return true;
}

}  // namespace cattery::delegation
