#include "server/bridge/verifier.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "server/bridge/bare_loader.h"
#include "server/bridge/loader_natives.h"
#include "server/core/calls.h"
#include "server/core/object.h"

namespace cattery::bridge {
namespace {

using core::Object;
using linkage::Finding;
using linkage::Kind;
using linkage::Severity;

constexpr std::size_t kMostRejectedNamed = 5;

Object bare_shells(const delegation::Loader& loader) {
  return bare_shell(loader, loader.parent() ? bare_shells(*loader.parent()) : Object(), Side::app);
}

// The place and the reason on one line, without the dumps that follow them.
std::string gist_of(const std::string& thrown) {
  std::istringstream lines(thrown.substr(thrown.find(':') + 1));
  std::string gist;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line == "Current Frame:" || line == "Bytecode:") break;
    if (line == "Exception Details:") continue;
    if (line.ends_with('.')) line.pop_back();
    gist += gist.empty() ? "" : gist.ends_with(':') ? " " : ". ";
    gist += line;
  }
  return gist;
}

// A library's class that needs an absent one is mostly never used.
std::optional<Kind> kind_of_rejection(const std::string& thrown, bool is_own) {
  if (thrown.starts_with("java.lang.VerifyError:")) return Kind::verify;
  if (thrown.starts_with("java.lang.ClassFormatError:")) return Kind::class_format;
  const bool lacks_class = thrown.starts_with("java.lang.NoClassDefFoundError:") &&
                           thrown.find("(wrong name:") == std::string::npos;
  return is_own && lacks_class ? std::optional(Kind::no_class_def_found) : std::nullopt;
}

bool is_already_found(const linkage::Report& report, Kind kind, const std::string& name,
                      const std::string& source) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    const bool lists_too_few = finding.count > finding.callers.size();
    return finding.kind == kind && (std::ranges::count(finding.callers, name) > 0 ||
                                    (lists_too_few && finding.caller_source == source));
  });
}

// One finding for each kind of fault in each jar.
class Rejections {
 public:
  void add(Kind kind, Severity severity, const std::string& name, const std::string& source,
           const std::string& thrown) {
    const auto [place, is_new] = findings_.try_emplace({severity, source, kind});
    Finding& finding = place->second;
    if (finding.callers.size() < kMostRejectedNamed) finding.callers.push_back(name);
    if (!is_new) {
      ++finding.count;
      return;
    }
    finding.kind = kind;
    finding.severity = severity;
    finding.caller_source = finding.target_source = source;
    finding.message = fmt::format("The JVM rejects {} in {}: {}.", name, source, gist_of(thrown));
    if (kind == Kind::no_class_def_found) {
      finding.fix = "Verifying it needs that class, even inside a try. Add its jar.";
      return;
    }
    finding.fix = kind == Kind::verify
                      ? "Compile it against the jars that it is deployed with, and update any tool "
                        "that rewrites its bytecode."
                      : "Build it again, or take a fresh copy.";
  }

  void add_to(std::vector<Finding>& all) {
    for (auto& [key, finding] : findings_) {
      if (finding.count > 1) {
        finding.message += fmt::format(" It rejects {} more there.", finding.count - 1);
      }
      const auto place = finding.severity == Severity::error
                             ? std::ranges::find(all, Severity::warning, &Finding::severity)
                             : all.end();
      all.insert(place, std::move(finding));
    }
  }

 private:
  std::map<std::tuple<Severity, std::string, Kind>, Finding> findings_;
};

}  // namespace

void verify(const delegation::Loader& app, const std::vector<std::string>& named_classes,
            linkage::Report& report) {
  bind_loader_natives(core::attach());
  const Object shell = bare_shells(app);
  Rejections rejections;
  for (const auto& source : app.index().sources()) {
    for (const classpath::ResourceEntry& entry : source->entries()) {
      if (!entry.path.ends_with(".class") || entry.path.starts_with("META-INF/") ||
          entry.path.ends_with("-info.class") || app.index().find(entry.path) != &entry) {
        continue;
      }
      const std::string name = delegation::class_of_path(entry.path);
      const std::string thrown = try_linking(shell, name);
      const bool is_own = source->role() == classpath::Source::Role::classes ||
                          std::ranges::count(named_classes, name) > 0;
      const std::optional<Kind> kind = kind_of_rejection(thrown, is_own);
      if (!kind || is_already_found(report, *kind, name, source->name())) continue;
      rejections.add(*kind, is_own ? Severity::error : Severity::warning, name, source->name(),
                     thrown);
    }
  }
  rejections.add_to(report.findings);
}

}  // namespace cattery::bridge
