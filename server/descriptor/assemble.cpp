#include "server/descriptor/assemble.h"

#include <algorithm>

#include "loaders/classfile/names.h"
#include "server/descriptor/annotations.h"
#include "server/descriptor/context_xml.h"
#include "server/descriptor/initializers.h"
#include "server/descriptor/mappings.h"
#include "server/descriptor/merge.h"
#include "server/descriptor/ordering.h"
#include "server/descriptor/refusals.h"
#include "server/descriptor/tlds.h"
#include "server/descriptor/web_xml.h"

namespace cattery::descriptor {
namespace {

using classpath::ClassPathIndex;
using classpath::Source;

// As on Tomcat, a role that is used counts as declared, so "*" admits it.
void declare_used_roles(WebApp& app) {
  auto declare = [&](const std::string& role) {
    if (role == "*" || role == "**" || std::ranges::count(app.roles, role) > 0) return;
    app.roles.push_back(role);
  };
  for (const SecurityConstraint& constraint : app.security_constraints) {
    if (constraint.roles) std::ranges::for_each(*constraint.roles, declare);
  }
  for (const Servlet& servlet : app.servlets) {
    if (servlet.run_as) declare(*servlet.run_as);
    for (const auto& [name, link] : servlet.role_refs) {
      if (link != name) declare(link);
    }
  }
}

class Assembler {
 public:
  Assembler(const std::filesystem::path& root, const ClassPathIndex& classes,
            const Surroundings& surroundings)
      : root_(root),
        classes_(classes),
        surroundings_(surroundings),
        web_xml_(open("WEB-INF/web.xml")),
        jars_(order_fragments(classes,
                              web_xml_ ? web_xml_->root.find("absolute-ordering") : nullptr,
                              surroundings.property)),
        sources_(sources_in_order()),
        catalog_(class_paths(), sources_, surroundings.scan_store) {}

  WebApp assemble(const Context& context) {
    refusals_.check_context(context);
    std::vector<Part> parts = read_own_parts();
    add_defaults(parts);
    WebApp app = merge(parts);
    std::erase_if(app.listeners, starts_bundled_engine);
    refusals_.check_classes(catalog_, sources_, app);
    refusals_.enforce();

    map_servlets(parts, app);
    map_filters(parts, app);
    context.apply_to(app);
    if (!app.metadata_complete) apply_servlet_annotations(catalog_, app);
    declare_used_roles(app);
    app.initializers = match_initializers(all_initializer_names(), catalog_);
    app.websocket_classes = websocket_classes(catalog_);
    find_tlds(root_, users_class_paths(), app);
    if (jars_.is_declared) app.ordered_libs = library_names();
    for (const auto& more : {jars_.warnings, catalog_.warnings()}) {
      app.warnings.insert(app.warnings.end(), more.begin(), more.end());
    }
    return app;
  }

 private:
  std::optional<Document> open(const std::string& path) const {
    return open_xml(root_, path, "web-app", surroundings_.property);
  }

  std::vector<const Source*> sources_in_order() const {
    std::vector<const Source*> sources;
    for (const auto& source : classes_.sources()) {
      if (source->role() == Source::Role::classes) sources.push_back(source.get());
    }
    for (const Fragment& fragment : jars_.fragments) sources.push_back(fragment.source);
    return sources;
  }

  std::vector<const ClassPathIndex*> class_paths() const {
    std::vector<const ClassPathIndex*> paths = surroundings_.parents;
    paths.insert(paths.begin(), &classes_);
    return paths;
  }

  // Without the server's own jars, whose engines start only for an app that needs them.
  std::vector<const ClassPathIndex*> users_class_paths() const {
    std::vector<const ClassPathIndex*> paths = class_paths();
    if (paths.size() > 1) paths.pop_back();
    return paths;
  }

  Part read(const Document& descriptor, Rank rank) {
    refusals_.check_descriptor(descriptor);
    return read_descriptor(descriptor, rank);
  }

  std::vector<Part> read_own_parts() {
    std::vector<Part> parts{web_xml_ ? read(*web_xml_, Rank::web_xml) : Part()};
    if (parts.front().app.metadata_complete) return parts;
    for (const Source* source : sources_) {
      auto jar = std::ranges::find(jars_.fragments, source, &Fragment::source);
      if (jar != jars_.fragments.end() && jar->document) {
        parts.push_back(read(*jar->document, Rank::fragment));
        if (parts.back().app.metadata_complete) continue;
      }
      read_annotations(catalog_, *source, parts);
    }
    return parts;
  }

  void add_defaults(std::vector<Part>& parts) {
    if (const auto own = open("WEB-INF/tomcat-web.xml")) {
      parts.push_back(read(*own, Rank::tomcat_web_xml));
    }
    const std::vector<ServerFile>& files = surroundings_.default_web_xmls;
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
      parts.push_back(read(parse_xml(file->text, file->name, "web-app", surroundings_.property),
                           file == files.rbegin() ? Rank::nearer_default : Rank::outer_default));
    }
  }

  // The shared ones come first, since a library's initializer may rely on them.
  std::vector<std::string> all_initializer_names() const {
    std::vector<const Source*> sources;
    for (const ClassPathIndex* index : users_class_paths()) {
      if (index == &classes_) continue;
      for (const auto& source : index->sources()) sources.push_back(source.get());
    }
    sources.insert(sources.end(), sources_.begin(), sources_.end());
    std::vector<std::string> names = initializer_names(sources);
    std::erase_if(names, [&](const std::string& name) {
      std::string path = classfile::path_of(name);
      return surroundings_.is_hidden(path) && !classes_.find(path);
    });
    return names;
  }

  std::vector<std::string> library_names() const {
    std::vector<std::string> names;
    for (const Source* source : sources_) {
      if (source->role() == Source::Role::library) names.push_back(source->location().filename());
    }
    return names;
  }

  const std::filesystem::path& root_;
  const ClassPathIndex& classes_;
  const Surroundings& surroundings_;
  std::optional<Document> web_xml_;
  OrderedFragments jars_;
  std::vector<const Source*> sources_;  // WEB-INF/classes, then the jars that take part.
  ClassCatalog catalog_;
  Refusals refusals_;
};

}  // namespace

WebApp assemble(const std::filesystem::path& root, const ClassPathIndex& classes,
                const Surroundings& surroundings, const Context& context) {
  return Assembler(root, classes, surroundings).assemble(context);
}

}  // namespace cattery::descriptor
