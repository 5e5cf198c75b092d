// The changes of an app that keep its generation: hot swaps, asked for or from a live folder.
#include <fmt/format.h>

#include <boost/range/adaptor/map.hpp>

#include "server/core/apart.h"
#include "server/deploy/app.h"
#include "server/deploy/failure.h"
#include "server/deploy/live_folder.h"
#include "server/log/log.h"

namespace cattery::deploy {

Patches::Plan App::patch(bridge::ClassFiles classes) {
  const Turn turn = take_turn_if_deployed();
  hosted();
  Patches::Plan plan = runner_.serving()->patches().compare(std::move(classes));
  try {
    swap(plan);
  } catch (const std::runtime_error& error) {
    throw Failure(Failure::Kind::wrong_state,
                  fmt::format("{} not patched; no class was changed.\n{}", name_, error.what()));
  }
  return plan;
}

void App::swap(const Patches::Plan& plan) {
  if (!plan.obstacles.empty()) {
    throw std::runtime_error(fmt::format(
        "{}\nA patch changes only the bodies of methods. For more, deploy a new release.",
        fmt::join(plan.obstacles, "\n")));
  }
  if (plan.changed.empty()) return;
  Patches& patches = runner_.serving()->patches();
  // Whatever the app's transformers hang on the thread goes with it.
  core::run_apart("patch", [&] { patches.apply(plan, *hosted()->loader()); }).get();
  publish([&](AppStatus& status) { status.patches = patches.list(); });
  log::info("{}: swapped {} in generation {}.", name_,
            fmt::join(boost::adaptors::keys(plan.changed), ", "),
            runner_.serving()->report().generation);
}

bool App::follows_in_place(const Source& source) {
  Generation* serving = runner_.serving();
  if (!serving || serving->report().live_folder != source.path) return false;
  std::string reason;
  try {
    FolderChanges changes(source.path, serving->copy(), serving->patches().list());
    const Patches::Plan plan = serving->patches().compare(std::move(changes.classes));
    reason = !changes.reason_to_reload.empty() ? changes.reason_to_reload
             : !plan.obstacles.empty()         ? plan.obstacles.front()
             : !plan.cautions.empty()          ? plan.cautions.front()
                                               : "";
    if (reason.empty()) {
      swap(plan);
      // What was refused is out of the folder again.
      if (!std::exchange(refused_, "").empty()) publish([](AppStatus& app) { app.error.clear(); });
      return true;
    }
  } catch (const std::runtime_error& error) {
    reason = error.what();
  }
  log::info("{} needs a reload. {}", name_, reason);
  return false;
}

}  // namespace cattery::deploy
