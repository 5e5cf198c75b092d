#include "server/cli/patch.h"

#include <fmt/core.h>

#include "loaders/archive/pack.h"
#include "loaders/classfile/names.h"
#include "server/admin/json.h"
#include "server/cli/scratch.h"
#include "server/deploy/patch_file.h"
#include "server/log/log.h"

namespace cattery::cli {
namespace {

// One call carries them all, so that the server can swap all or none.
boost::json::value send_patch(const RemoteCommands& remote, const std::vector<std::string>& paths) {
  deploy::PatchFiles files;
  for (const std::string& path : paths) files.add(path, path);
  std::map<std::string, std::string> entries;
  for (auto& [name, bytes] : files.classes) entries[classfile::path_of(name)] = std::move(bytes);
  const Scratch scratch;
  const std::filesystem::path zip = scratch.path() / "patch.zip";
  archive::pack(entries, zip);
  boost::json::value answer = remote.server().call("POST", {"apps", remote.app(), "patch"}, zip);
  for (const std::string& other : files.others) {
    answer.at("ignored").as_array().push_back(admin::json_text(other));
  }
  return answer;
}

std::string show_patch(const boost::json::value& answer) {
  const auto list = [&](const char* key) -> const auto& { return answer.at(key).as_array(); };
  std::string text = list("swapped").empty() ? "No class differs from what runs.\n" : "";
  for (const auto& name : list("swapped")) {
    text += fmt::format("Swapped {}.\n", log::printable(name.as_string()));
  }
  for (const auto& warning : list("warnings")) {
    text += fmt::format("warning: {}\n", log::printable(warning.as_string()));
  }
  if (!list("ignored").empty()) {
    text += fmt::format("Files that are no classes were left out: {}, such as {}.\n",
                        list("ignored").size(), log::printable(list("ignored")[0].as_string()));
  }
  return text;
}

}  // namespace

void add_patch(RemoteCommands& remote) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  CLI::App* command =
      remote.add("patch", "Swap the bodies of methods in a running app, until its next reload",
                 show_patch, [&remote, paths] { return send_patch(remote, *paths); });
  remote.name_app(command)->required();
  command->add_option("files", *paths, "Class files, or jars or folders of them")->required();
}

}  // namespace cattery::cli
