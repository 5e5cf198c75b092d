#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/descriptor/catalog.h"
#include "server/descriptor/web_app.h"
#include "server/descriptor/xml.h"

namespace cattery::descriptor {

// All that an app can declare and this server does not do. An app never runs without a part of
// itself, so the checks collect every reason, and then it is refused once.
class Refusals {
 public:
  void check_descriptor(const Document& descriptor);
  void check_context(const Context& context);
  // Adds a warning for what the app holds but may well not need.
  void check_classes(ClassCatalog& catalog, const std::vector<const classpath::Source*>& sources,
                     WebApp& app);

  // Throws std::runtime_error if there is any reason.
  void enforce() const;

 private:
  enum class Need;

  static std::string_view explain(Need need);
  void add(Need need, std::string evidence);
  void check_class_name(const Element& element);
  void check_component(ClassCatalog& catalog, const std::string& name);
  void check_javax(const ClassCatalog& catalog,
                   const std::vector<const classpath::Source*>& sources, bool uses_jakarta,
                   WebApp& app);

  std::map<Need, std::vector<std::string>> evidence_;
};

}  // namespace cattery::descriptor
