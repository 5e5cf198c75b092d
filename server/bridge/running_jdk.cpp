#include "server/bridge/running_jdk.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <unordered_map>

#include "loaders/classpath/index.h"
#include "server/core/jvm.h"
#include "server/core/object.h"
#include "server/core/values.h"

namespace cattery::bridge {
namespace {

using core::Object;

constexpr std::pair<const char*, const char*> kUsualOpens[] = {
    {"java.base", "java.lang"},
    {"java.base", "java.lang.reflect"},
    {"java.base", "java.io"},
    {"java.base", "java.util"},
    {"java.base", "java.util.concurrent"},
    {"java.rmi", "sun.rmi.transport"}};

void add_options_from(const char* variable, std::vector<std::string>& options) {
  const char* value = std::getenv(variable);
  std::istringstream words(value ? value : "");
  for (std::string word; words >> std::quoted(word);) options.push_back(word);
}

std::string internal_name(const Object& text) {
  std::string name = text.text();
  std::ranges::replace(name, '.', '/');
  return name;
}

std::optional<std::string> read_class(const Object& module, std::string_view name) {
  const Object stream =
      module.call("getResourceAsStream", "(Ljava/lang/String;)Ljava/io/InputStream;",
                  Object::of_text(std::string(name) + ".class"));
  if (!stream) return std::nullopt;
  const Object content = stream.call("readAllBytes", "()[B");
  stream.call("close", "()V");
  return core::from_java_bytes(core::attach(), static_cast<jbyteArray>(content.get()));
}

// The JVM's own modules answer, so whatever changed them at its start counts.
class RunningJdk final : public linkage::Jdk {
 public:
  explicit RunningJdk(const config::Core& core)
      : version_(std::stoi(*core::system_property(core::attach(), "java.specification.version"))),
        allows_preview_(std::ranges::count(requested_options(core), "--enable-preview") > 0),
        agents_(classpath::ClassPathIndex::of_locations(system_jars(core), version_)),
        // Nobody exports to this one alone, as an agent may to the system loader's.
        unnamed_(Object::class_named("java.lang.ClassLoader")
                     .call_static("getPlatformClassLoader", "()Ljava/lang/ClassLoader;")
                     .call("getUnnamedModule", "()Ljava/lang/Module;")) {
    const Object layer = Object::class_named("java.lang.ModuleLayer")
                             .call_static("boot", "()Ljava/lang/ModuleLayer;");
    for (const Object& module : layer.call("modules", "()Ljava/util/Set;").elements()) {
      for (const Object& package : module.call("getPackages", "()Ljava/util/Set;").elements()) {
        modules_.emplace(internal_name(package), module);
      }
    }
    const Object system_path = Object::class_named("cattery.loader.SystemPath");
    ours_ = system_path.call("getModule", "()Ljava/lang/Module;");
    for (const Object& name : system_path.static_field("LENT").elements()) {
      lent_.push_back(internal_name(name));
    }
  }

  int feature_version() const override { return version_; }
  bool allows_preview() const override { return allows_preview_; }

  std::optional<Package> package(std::string_view name) const override {
    const Object module = module_of(name);
    if (!module) return std::nullopt;
    std::string dotted(name);
    std::ranges::replace(dotted, '/', '.');
    return Package{module.call("getName", "()Ljava/lang/String;").text(),
                   module.ask("isExported", "(Ljava/lang/String;Ljava/lang/Module;)Z",
                              Object::of_text(dotted), unnamed_) != 0};
  }

  // No module hides its class files.
  std::optional<std::string> read(std::string_view class_name) const override {
    return read_class(module_of(class_name.substr(0, class_name.rfind('/'))), class_name);
  }

  std::optional<std::string> read_from_agents(std::string_view class_name) const override {
    if (std::ranges::count(lent_, class_name) > 0) return read_class(ours_, class_name);
    const auto* entry = agents_->find(std::string(class_name) + ".class");
    return entry ? std::optional(entry->read()) : std::nullopt;
  }

 private:
  Object module_of(std::string_view package) const {
    const auto found = modules_.find(std::string(package));
    return found == modules_.end() ? Object() : found->second;
  }

  int version_;
  bool allows_preview_;
  std::shared_ptr<const classpath::ClassPathIndex> agents_;
  Object unnamed_;
  std::unordered_map<std::string, Object> modules_;  // By package.
  Object ours_;
  std::vector<std::string> lent_;  // The classes of boot.jar that apps can see.
};

}  // namespace

std::vector<std::string> requested_options(const config::Core& core) {
  std::vector<std::string> options;
  add_options_from("JAVA_TOOL_OPTIONS", options);
  for (const std::string& agent : core.agents) options.push_back("-javaagent:" + agent);
  options.insert(options.end(), core.options.begin(), core.options.end());
  add_options_from("_JAVA_OPTIONS", options);
  return options;
}

void open_usual_packages() {
  const Object layer =
      Object::class_named("java.lang.ModuleLayer").call_static("boot", "()Ljava/lang/ModuleLayer;");
  for (const auto& [module, package] : kUsualOpens) {
    layer.call("findModule", "(Ljava/lang/String;)Ljava/util/Optional;", Object::of_text(module))
        .field("value")
        .call("implAddOpensToAllUnnamed", "(Ljava/lang/String;)V", Object::of_text(package));
  }
}

std::vector<std::string> opening_options(const config::Core& core) {
  const auto is_agent = [](const std::string& option) {
    return option.starts_with("-javaagent:") || option.starts_with("-agent");
  };
  std::vector<std::string> options;
  if (std::ranges::none_of(requested_options(core), is_agent)) return options;
  for (const auto& [module, package] : kUsualOpens) {
    options.push_back(fmt::format("--add-opens={}/{}=ALL-UNNAMED", module, package));
  }
  return options;
}

std::vector<std::filesystem::path> system_jars(const config::Core& core) {
  std::vector<std::filesystem::path> jars;
  for (const std::string& option : requested_options(core)) {
    const std::string value = option.substr(option.find(':') + 1);
    if (option.starts_with("-javaagent:")) jars.emplace_back(value.substr(0, value.find('=')));
    if (!option.starts_with("-Xbootclasspath/a:")) continue;
    std::istringstream list(value);
    for (std::string jar; std::getline(list, jar, ':');) jars.emplace_back(jar);
  }
  return jars;
}

std::unique_ptr<const linkage::Jdk> running_jdk(const config::Core& core) {
  return std::make_unique<RunningJdk>(core);
}

}  // namespace cattery::bridge
