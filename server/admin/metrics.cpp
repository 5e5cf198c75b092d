#include "server/admin/metrics.h"

#include <unistd.h>

#include <ctime>
#include <fstream>

#include "server/admin/exposition.h"
#include "server/admin/json.h"
#include "server/bridge/figures.h"
#include "server/bridge/loader_view.h"

namespace cattery::admin {
namespace {

struct AppFigures {
  deploy::AppStatus status;
  bridge::AppUsage usage;
  std::size_t sessions = 0;
  std::size_t classes = 0;
};

double as_seconds(std::chrono::duration<double> time) { return time.count(); }

std::vector<AppFigures> figures_of_apps(const deploy::Deployer& deployer) {
  std::map<std::string, bridge::AppUsage> usage = bridge::usage_of_apps();
  std::vector<AppFigures> apps;
  for (const deploy::App* app : deployer.all()) {
    std::optional<deploy::AppStatus> status = app->status();
    if (!status) continue;
    AppFigures& figures = apps.emplace_back(AppFigures{std::move(*status), usage[app->name()]});
    const auto hosted = app->hosted_if_any();
    if (!hosted) continue;
    figures.sessions = hosted->count_sessions().total();
    if (const auto view = bridge::LoaderView::of(hosted->loader())) {
      figures.classes = view->count_classes();
    }
  }
  return apps;
}

void expose_apps(Exposition& out, const std::vector<AppFigures>& apps) {
  const auto each_app = [&](const char* name, const char* type, const char* help, auto value_of) {
    out.begin(name, type, help);
    for (const AppFigures& app : apps) out.add({{"app", app.status.name}}, value_of(app));
  };
  using App = const AppFigures&;
  each_app("cattery_app_serving", "gauge", "1 if the app serves, else 0.",
           [](App app) { return app.status.state == deploy::AppState::serving ? 1 : 0; });
  each_app("cattery_app_generation", "gauge", "The generation that serves, or last did.",
           [](App app) { return app.status.start.generation; });
  each_app("cattery_requests_total", "counter", "Requests that have ended.",
           [](App app) { return app.status.traffic.requests(); });
  each_app("cattery_request_errors_total", "counter",
           "Responses with a 5xx status, or that the server broke off.",
           [](App app) { return app.status.traffic.errors; });
  each_app("cattery_request_client_errors_total", "counter", "Responses with a 4xx status.",
           [](App app) { return app.status.traffic.client_errors; });
  each_app("cattery_sessions", "gauge", "Sessions that this server holds.",
           [](App app) { return app.sessions; });
  each_app("cattery_app_cpu_seconds_total", "counter",
           "CPU time of the app's requests and threads.",
           [](App app) { return as_seconds(app.usage.cpu); });
  each_app("cattery_app_threads", "gauge", "The app's own live threads.",
           [](App app) { return app.usage.threads; });
  each_app("cattery_app_classes", "gauge",
           "Classes that the serving generation's loader has defined.",
           [](App app) { return app.classes; });
  out.begin("cattery_app_allocated_bytes_total", "counter",
            "Heap that the app's requests and threads have allocated.");
  for (const AppFigures& app : apps) {
    if (app.usage.allocated_bytes) out.add({{"app", app.status.name}}, *app.usage.allocated_bytes);
  }
}

void expose_latency(Exposition& out, const std::vector<AppFigures>& apps) {
  constexpr const auto& kBounds = http::Traffic::kBounds;
  out.begin("cattery_request_duration_seconds", "histogram",
            "From the arrival of a request's head to its end.");
  for (const AppFigures& app : apps) {
    const std::string& name = app.status.name;
    const http::Traffic::Counts& traffic = app.status.traffic;
    std::uint64_t so_far = 0;
    for (std::size_t i = 0; i < traffic.by_latency.size(); ++i) {
      const std::string bound =
          i < kBounds.size() ? fmt::to_string(as_seconds(std::chrono::microseconds(kBounds[i])))
                             : "+Inf";
      out.add({{"app", name}, {"le", bound}}, so_far += traffic.by_latency[i], "_bucket");
    }
    out.add({{"app", name}}, as_seconds(traffic.time), "_sum");
    out.add({{"app", name}}, so_far, "_count");
  }
}

// An app that has been undeployed still has these, since its leaks stay.
void expose_retired(Exposition& out, const std::vector<AppFigures>& apps, unload::Reaper& reaper) {
  std::map<std::string, unload::Reaper::Tally> tallies = reaper.tallies();
  for (const AppFigures& app : apps) tallies[app.status.name];
  out.begin("cattery_retired_generations", "gauge", "Generations that serve no more, by state.");
  for (const auto& [app, tally] : tallies) {
    for (std::size_t state = 0; state < tally.size(); ++state) {
      out.add({{"app", app}, {"state", kRetiredStates.at(state)}}, tally[state]);
    }
  }
}

void expose_memory(Exposition& out, std::string_view prefix, std::string_view label,
                   const std::map<std::string, bridge::JvmFigures::Memory>& parts) {
  using Memory = bridge::JvmFigures::Memory;
  const auto family = [&](std::string_view kind, std::int64_t Memory::* field, const char* help) {
    out.begin(fmt::format("{}_{}_bytes", prefix, kind), "gauge", help);
    for (const auto& [name, memory] : parts) out.add({{label, name}}, memory.*field);
  };
  family("used", &Memory::used, "Memory in use.");
  family("committed", &Memory::committed, "Memory that the JVM has taken from the system.");
  family("max", &Memory::max, "The limit, or -1 for none.");
}

// Under the names of Prometheus's own Java client, which dashboards know.
void expose_process(Exposition& out) {
  const bridge::JvmFigures jvm = bridge::jvm_figures();
  expose_memory(out, "jvm_memory", "area", jvm.areas);
  expose_memory(out, "jvm_memory_pool", "pool", jvm.pools);
  out.begin("jvm_gc_collection_seconds", "summary", "Collections, and their time.");
  for (const auto& [name, collections] : jvm.collectors) {
    out.add({{"gc", name}}, as_seconds(collections.time), "_sum");
    out.add({{"gc", name}}, collections.count, "_count");
  }
  const auto single = [&](const char* name, const char* type, const char* help, auto value) {
    out.begin(name, type, help);
    out.add({}, value);
  };
  single("jvm_threads_current", "gauge", "Live Java threads.", jvm.threads);
  single("jvm_classes_currently_loaded", "gauge", "Loaded classes.", jvm.classes);
  single("jvm_classes_unloaded_total", "counter", "Unloaded classes.", jvm.unloaded_classes);
  single("process_start_time_seconds", "gauge", "When the server started.",
         as_seconds(jvm.started));
  single("process_cpu_seconds_total", "counter", "CPU time of the whole server.",
         static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  std::int64_t all_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  single("process_resident_memory_bytes", "gauge", "Resident memory of the whole server.",
         resident_pages * ::getpagesize());
}

}  // namespace

Route metrics_route(deploy::Services& services, const deploy::Deployer& deployer) {
  return {"GET", "/metrics", [&](const Call& call) {
            Exposition out;
            const std::vector<AppFigures> apps = figures_of_apps(deployer);
            expose_apps(out, apps);
            expose_latency(out, apps);
            expose_retired(out, apps, services.reaper);
            if (services.redis) {
              out.begin("cattery_session_store_up", "gauge", "1 if the last call to Redis worked.");
              out.add({}, services.redis->is_working() ? 1 : 0);
            }
            expose_process(out);
            send_whole(call.exchange, 200, Exposition::kMediaType, out.text());
            return std::nullopt;
          }};
}

}  // namespace cattery::admin
