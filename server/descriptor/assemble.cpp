#include "server/descriptor/assemble.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "loaders/classfile/names.h"
#include "server/descriptor/annotations.h"
#include "server/descriptor/initializers.h"
#include "server/descriptor/mappings.h"
#include "server/descriptor/merge.h"
#include "server/descriptor/ordering.h"
#include "server/descriptor/refusals.h"
#include "server/descriptor/web_xml.h"

namespace cattery::descriptor {
namespace {

using classpath::ClassPathIndex;
using classpath::Source;

class Assembler {
 public:
  Assembler(const std::filesystem::path& root, const ClassPathIndex& classes,
            const Surroundings& surroundings)
      : root_(root),
        classes_(classes),
        surroundings_(surroundings),
        web_xml_(open("WEB-INF/web.xml", "web-app")),
        context_xml_(open("META-INF/context.xml", "Context")),
        jars_(order_fragments(classes,
                              web_xml_ ? web_xml_->root.find("absolute-ordering") : nullptr,
                              surroundings.property)),
        sources_(sources_in_order()),
        catalog_(class_paths(), sources_) {}

  WebApp assemble() {
    if (context_xml_) refusals_.check_context_xml(*context_xml_);
    std::vector<Part> parts = read_parts();
    WebApp app = merge(parts);
    std::erase_if(app.listeners, starts_bundled_tomcat);
    refusals_.check_files(root_, app);
    refusals_.check_classes(catalog_, sources_, app);
    refusals_.enforce();  // Before the mappings, which may name Tomcat's servlet "jsp".

    map_servlets(parts, app);
    map_filters(parts, app);
    if (context_xml_) read_context_xml(*context_xml_, app);
    if (!app.metadata_complete) apply_servlet_annotations(catalog_, app);
    app.initializers = match_initializers(all_initializer_names(), catalog_);
    if (jars_.is_declared) app.ordered_libs = library_names();
    for (const auto& more : {jars_.warnings, catalog_.warnings()}) {
      app.warnings.insert(app.warnings.end(), more.begin(), more.end());
    }
    return app;
  }

 private:
  std::optional<Document> open(const std::string& path, std::string_view root_element) const {
    if (!exists(root_ / path)) return std::nullopt;
    std::ifstream file(root_ / path, std::ios::binary);
    if (!file || !is_regular_file(root_ / path)) {
      throw std::runtime_error(path + " is not a file that can be read. Pack the app again.");
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return parse_xml(bytes.view(), path, root_element, surroundings_.property);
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

  Part read(const Document& descriptor, Rank rank) {
    refusals_.check_descriptor(descriptor);
    return read_descriptor(descriptor, rank);
  }

  std::vector<Part> read_parts() {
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

  // The outermost parent's come first, since a library's initializer may rely on the server's.
  std::vector<std::string> all_initializer_names() const {
    std::vector<const Source*> sources;
    for (auto parent = surroundings_.parents.rbegin(); parent != surroundings_.parents.rend();
         ++parent) {
      for (const auto& source : (*parent)->sources()) sources.push_back(source.get());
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
  std::optional<Document> context_xml_;
  OrderedFragments jars_;
  std::vector<const Source*> sources_;  // WEB-INF/classes, then the jars that take part.
  ClassCatalog catalog_;
  Refusals refusals_;
};

}  // namespace

WebApp assemble(const std::filesystem::path& root, const ClassPathIndex& classes,
                const Surroundings& surroundings) {
  return Assembler(root, classes, surroundings).assemble();
}

}  // namespace cattery::descriptor
