#include "server/deploy/half_copy.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "loaders/archive/plan.h"
#include "loaders/classfile/class_file.h"
#include "loaders/classfile/names.h"
#include "loaders/classpath/index.h"
#include "server/deploy/files.h"
#include "server/descriptor/xml.h"

namespace cattery::deploy {
namespace {

constexpr const char* kWebXml = "WEB-INF/web.xml";
constexpr const char* kClasses = "WEB-INF/classes/";

// The names in a WAR or folder.
struct Listing {
  explicit Listing(const fs::path& app) {
    for (const fs::path& path : list_below(app)) names.insert(path);
    if (!fs::is_regular_file(app)) return;
    const archive::Zip zip(app);
    for (const archive::Entry& entry : zip.entries()) {
      if (!archive::is_litter(entry.name)) names.insert(entry.name);
    }
  }

  std::ptrdiff_t count(std::string_view folder, std::string_view extension) const {
    return std::ranges::count_if(names, [&](const std::string& name) {
      return name.starts_with(folder) && name.ends_with(extension);
    });
  }

  std::set<std::string> names;
};

class Inspection {
 public:
  Inspection(const fs::path& folder, const fs::path& earlier, Services& services,
             const config::AppSettings& settings)
      : folder_(folder),
        surroundings_(services.surroundings(settings.loader)),
        classes_(classpath::ClassPathIndex::of_app(folder, services.host.java_version(),
                                                   settings.loader.extra, settings.limits.archive)),
        now_(folder),
        before_(earlier) {}

  std::string lost_part() const {
    if (before_.names.contains(kWebXml) && !now_.names.contains(kWebXml)) {
      return "It has lost WEB-INF/web.xml.";
    }
    if (before_.count(kClasses, ".class") > 0 && now_.count(kClasses, ".class") == 0) {
      return "It has lost the classes in WEB-INF/classes.";
    }
    const auto jars = now_.count("WEB-INF/lib/", ".jar");
    const auto jars_before = before_.count("WEB-INF/lib/", ".jar");
    if (jars >= jars_before) return "";
    return fmt::format("The jars in WEB-INF/lib have gone from {} to {}.", jars_before, jars);
  }

  std::string unfinished_class() const {
    for (const std::string& name : now_.names) {
      if (!name.starts_with(kClasses) || !name.ends_with(".class")) continue;
      if (fs::is_directory(folder_ / name)) continue;
      const std::string bytes = read_text(folder_ / name).value_or("");
      try {
        for (const std::string_view used : classfile::parse(bytes).pool.class_names()) {
          const std::string path = classfile::to_utf8(used) + ".class";
          if (!before_.names.contains(kClasses + path) || can_load(path)) continue;
          return fmt::format("It has lost {}, which {} uses.", classfile::binary_name(used), name);
        }
      } catch (const classfile::FormatError&) {
        return fmt::format("{} is not a whole class file.", name);
      }
    }
    return "";
  }

  std::string missing_component() const {
    const std::optional<std::string> text = read_text(folder_ / kWebXml);
    if (!text) return "";
    const auto web_xml = descriptor::parse_xml(*text, kWebXml, "web-app", surroundings_.property);
    for (const descriptor::Element& component : web_xml.root.children) {
      for (const std::string& name : component.texts(component.name + "-class")) {
        if (is_tomcats(name) || can_load(classfile::path_of(name))) continue;
        return fmt::format("{} names {}, which is not there.", component.place, name);
      }
    }
    return "";
  }

 private:
  // No copy brings these, and deploying has a better message for them.
  static bool is_tomcats(std::string_view name) {
    return name.starts_with("org.apache.catalina.") || name.starts_with("org.apache.jasper.") ||
           name.starts_with("org.apache.tomcat.");
  }

  bool can_load(const std::string& path) const {
    const auto has = [&](const classpath::ClassPathIndex* index) { return index->find(path); };
    return has(classes_.get()) || std::ranges::any_of(surroundings_.parents, has);
  }

  const fs::path& folder_;
  const descriptor::Surroundings surroundings_;
  const std::shared_ptr<const classpath::ClassPathIndex> classes_;
  const Listing now_;
  const Listing before_;
};

}  // namespace

std::string sign_of_half_copy(const fs::path& folder, const fs::path& earlier, Services& services,
                              const config::AppSettings& settings) {
  const Inspection inspection(folder, earlier, services, settings);
  std::string sign = inspection.lost_part();
  if (sign.empty()) sign = inspection.missing_component();
  if (sign.empty()) sign = inspection.unfinished_class();
  return sign;
}

}  // namespace cattery::deploy
