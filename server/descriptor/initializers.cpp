#include "server/descriptor/initializers.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "server/descriptor/xml.h"

namespace cattery::descriptor {
namespace {

struct HandledType {
  std::string name;
  bool is_annotation;
};

std::vector<HandledType> handled_types(const std::string& initializer, ClassCatalog& catalog) {
  std::vector<HandledType> types;
  if (auto handles = catalog.annotation(initializer, "jakarta.servlet.annotation.HandlesTypes")) {
    for (const auto& literal : handles->all<classfile::ClassLiteral>("value")) {
      const ClassSummary* type = catalog.find(literal.name);
      types.push_back({literal.name, type && type->is_annotation});
    }
  }
  return types;
}

bool is_handled(const ClassSummary& candidate, const std::vector<std::string_view>& supertypes,
                const std::vector<HandledType>& types) {
  return !candidate.is_annotation && std::ranges::any_of(types, [&](const HandledType& type) {
    return candidate.has_anywhere(type.name) ||
           (!type.is_annotation && std::ranges::count(supertypes, type.name) > 0);
  });
}

}  // namespace

std::vector<std::string> initializer_names(const std::vector<const classpath::Source*>& sources) {
  constexpr std::string_view kPath =
      "META-INF/services/jakarta.servlet.ServletContainerInitializer";
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  std::vector<std::string> names;
  for (const classpath::Source* source : sources) {
    std::string text = source->read(kPath).value_or("");
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    std::istringstream lines(text);
    std::string line;
    for (int number = 1; std::getline(lines, line); ++number) {
      std::string name(trim(std::string_view(line).substr(0, line.find('#'))));
      if (std::ranges::any_of(name,
                              [](unsigned char c) { return c <= ' ' || c == '/' || c == ','; })) {
        throw std::runtime_error(
            fmt::format("{}{}{}:{}: {:?} is not a class name. Write one on each line, in UTF-8.",
                        source->name(), source->is_jar() ? "!/" : "/", kPath, number, name));
      }
      if (name.empty() || starts_bundled_engine(name)) continue;
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

std::vector<Initializer> match_initializers(const std::vector<std::string>& names,
                                            ClassCatalog& catalog) {
  std::vector<Initializer> initializers;
  std::vector<std::vector<HandledType>> wanted;
  for (const std::string& name : names) {
    initializers.push_back({name, {}});
    wanted.push_back(handled_types(name, catalog));
  }
  if (std::ranges::all_of(wanted, [](const auto& types) { return types.empty(); })) {
    return initializers;
  }
  for (const ScannedClass& scanned : catalog.scanned()) {
    const ClassSummary& candidate = *scanned.summary;
    std::vector<std::string_view> supertypes = catalog.supertypes(candidate);
    for (std::size_t i = 0; i < initializers.size(); ++i) {
      if (is_handled(candidate, supertypes, wanted[i])) {
        initializers[i].handled_classes.push_back(candidate.name);
      }
    }
  }
  return initializers;
}

std::vector<std::string> websocket_classes(ClassCatalog& catalog) {
  const std::vector<HandledType> types{{"jakarta.websocket.server.ServerEndpoint", true},
                                       {"jakarta.websocket.server.ServerApplicationConfig", false},
                                       {"jakarta.websocket.Endpoint", false}};
  std::vector<std::string> names;
  for (const ScannedClass& scanned : catalog.scanned()) {
    const ClassSummary& candidate = *scanned.summary;
    if (candidate.name.starts_with("org.apache.tomcat.websocket.") ||
        candidate.name.starts_with("org.glassfish.tyrus.")) {
      continue;
    }
    if (is_handled(candidate, catalog.supertypes(candidate), types))
      names.push_back(candidate.name);
  }
  return names;
}

bool starts_bundled_engine(const std::string& class_name) {
  return class_name == "org.apache.jasper.servlet.JasperInitializer" ||
         class_name == "org.glassfish.tyrus.servlet.TyrusServletContainerInitializer" ||
         class_name.starts_with("org.apache.tomcat.websocket.server.");
}

}  // namespace cattery::descriptor
