#include "server/admin/patch_route.h"

#include "server/admin/json.h"
#include "server/admin/upload.h"
#include "server/deploy/patch_file.h"

namespace cattery::admin {
namespace {

Reply apply_patch(const Call& call, deploy::App& app, const deploy::Home& home) {
  deploy::PatchFiles files;
  files.add(Upload(call.exchange, home.uploads(), "patch", deploy::kLargestPatch).file(),
            "The patch");
  const deploy::Patches::Plan done = app.patch(std::move(files.classes));
  boost::json::array swapped;
  for (const auto& [name, bytes] : done.changed) swapped.push_back(json_text(name));
  return {200,
          {{"name", json_text(call.app)},
           {"swapped", std::move(swapped)},
           {"unchanged", json_texts(done.unchanged)},
           {"ignored", json_texts(files.others)},
           {"warnings", json_texts(done.cautions)}}};
}

}  // namespace

Route patch_route(deploy::Deployer& deployer, const deploy::Home& home) {
  return {"POST", "/api/apps/*/patch",
          [&](const Call& call) { return apply_patch(call, deployer.deployed(call.app), home); }};
}

}  // namespace cattery::admin
