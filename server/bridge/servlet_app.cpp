#include "server/bridge/servlet_app.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/json/value_from.hpp>
#include <stdexcept>
#include <utility>

#include "server/bridge/open_exchange.h"
#include "server/bridge/packer.h"
#include "server/bridge/servlet_site.h"
#include "server/bridge/session_seat.h"
#include "server/bridge/usage.h"
#include "server/config/json.h"
#include "server/core/calls.h"
#include "server/core/values.h"
#include "server/descriptor/json.h"
#include "server/http/error_page.h"
#include "server/log/log.h"
#include "server/sessions/ledger.h"

namespace cattery::bridge {
namespace {

// cattery.servlet.Application, which is never unloaded.
struct ApplicationClass {
  core::Global<jclass> type;
  jmethodID create;
  jmethodID start;
  jmethodID take_over;
  jmethodID serve;
  jmethodID count_sessions;
  jmethodID retire;
  jmethodID stop;
};

const ApplicationClass* application_class = nullptr;

// As Java's Head and Router read it.
Packer pack_request(const http::Request& request, std::string_view path,
                    const mapping::Match& match) {
  const http::Target& target = request.target;
  Packer packer(128 + 2 * target.raw_path.size() + target.query.size() +
                request.fields.wire().size());
  pack_head(packer, request);
  pack_route(packer, path, match);
  return packer;
}

boost::json::value describe(const AppPlan& plan, const SessionSeat& seat) {
  const config::AppSettings& settings = plan.settings;
  // The wait is a part of the app's stop, so it must leave time for the rest.
  const auto wait_for_visitors =
      std::min(settings.deploy.drain_timeout, settings.deploy.stop_timeout / 2);
  return {{"name", plan.name},
          {"context_path", plan.context_path},
          {"temp", plan.temp.native()},
          {"in_place", !plan.live_folder.empty()},
          {"session_seat", seat.id()},
          {"shares_sessions", plan.sessions->is_shared()},
          {"server_info", "Cattery/" CATTERY_VERSION},
          {"default_encoding", boost::json::value_from(settings.servlets.default_encoding)},
          {"wait_for_visitors", wait_for_visitors.count()},
          {"model", descriptor::to_json(*plan.model)},
          {"limits", config::to_json(settings.limits)},
          {"security", config::to_json(settings.security)},
          {"naming", config::to_json(settings.naming)}};
}

}  // namespace

struct ServletApp::State {
  explicit State(const AppPlan& plan)
      : name(plan.name),
        context_path_size(plan.context_path.size()),
        site(std::make_shared<ServletSite>(plan)),
        site_id(servlet_sites().insert(site)),
        ledger(plan.sessions),
        seat(plan),
        account(account_of(plan.name)) {
    static std::atomic<http::Owner> generations = 0;
    const http::Owner owner = ++generations;
    for (http::Pace& pace : paces) pace.owner = owner;
  }
  ~State() { servlet_sites().remove(site_id); }

  std::string_view path_of(const http::Request& request) const {
    return std::string_view(request.target.path).substr(context_path_size);
  }

  void call(const std::shared_ptr<OpenExchange>& open) const noexcept;
  bool call_java(std::int64_t id, const OpenExchange& open) const;

  std::string name;
  std::size_t context_path_size;
  std::shared_ptr<ServletSite> site;
  std::int64_t site_id;
  std::shared_ptr<const sessions::Ledger> ledger;
  SessionSeat seat;
  Account& account;

  // Requests use the weak one, so that stop() can drop the strong one without a lock.
  core::Global<> application;
  core::Weak<> application_for_requests;
  std::atomic<bool> stopped = false;

  // By the path's hash, since one front controller serves both quick and slow paths.
  std::array<http::Pace, 256> paces;
};

void ServletApp::State::call(const std::shared_ptr<OpenExchange>& open) const noexcept {
  std::int64_t id = 0;
  try {
    id = open_exchanges().insert(open);
    if (!call_java(id, *open)) return;
  } catch (const std::exception& error) {
    log::error("{}: a request was dropped: {}", name, error.what());
  }
  open_exchanges().remove(id);
}

// Returns whether the request has ended.
bool ServletApp::State::call_java(std::int64_t id, const OpenExchange& open) const {
  JNIEnv* env = core::attach();
  const auto target = application_for_requests.lock(env);
  if (stopped || !target) {
    http::send_error(*open.exchange, 503, "The app has stopped.");
    return true;
  }
  const Metered metered(env, account);
  const http::Request& request = open.exchange->request();
  const auto packed = pack_request(request, path_of(request), open.match).to_java(env);
  const jboolean ended = env->CallBooleanMethod(target.get(), application_class->serve,
                                                static_cast<jlong>(id), packed.get());
  core::check(env);
  return ended == JNI_TRUE;
}

void ServletApp::bind(JNIEnv* env, jobject container) {
  bind_site_natives(env, core::load_class(env, container, "cattery/servlet/Host").get());
  bind_exchange_natives(env, core::load_class(env, container, "cattery/servlet/Exchange").get());
  SessionSeat::bind(env, container);
  const auto type = core::load_class(env, container, "cattery/servlet/Application");
  application_class = new ApplicationClass{
      .type = {env, type.get()},
      .create =
          core::method(env, type.get(), "<init>", "(JLjava/lang/ClassLoader;Ljava/util/Map;)V"),
      .start = core::method(env, type.get(), "start", "()Ljava/lang/String;"),
      .take_over = core::method(env, type.get(), "takeOver", "()V"),
      .serve = core::method(env, type.get(), "serve", "(J[B)Z"),
      .count_sessions = core::method(env, type.get(), "countSessions", "()Ljava/util/Map;"),
      .retire = core::method(env, type.get(), "retire", "(Z)V"),
      .stop = core::method(env, type.get(), "stop", "()V")};
}

ServletApp::ServletApp(JNIEnv* env, const AppPlan& plan, jobject loader)
    : state_(std::make_shared<State>(plan)) {
  const auto description = core::to_java_tree(env, describe(plan, state_->seat));
  const auto application = core::take(
      env, env->NewObject(application_class->type.get(), application_class->create,
                          static_cast<jlong>(state_->site_id), loader, description.get()));
  state_->application = {env, application.get()};
  state_->application_for_requests = {env, application.get()};
  try {
    const auto failure = core::take<jstring>(
        env, env->CallObjectMethod(application.get(), application_class->start));
    if (failure) throw std::runtime_error(core::from_java_string(env, failure.get()));
  } catch (const std::exception&) {
    stop(env);
    throw;
  }
}

ServletApp::~ServletApp() = default;

void ServletApp::take_sessions(JNIEnv* env) {
  state_->seat.join(env, state_->application.get());
  env->CallVoidMethod(state_->application.get(), application_class->take_over);
  core::check(env);
}

void ServletApp::serve(std::shared_ptr<http::Exchange> exchange) {
  State& state = *state_;
  http::Exchange& current = *exchange;
  const std::string_view path = state.path_of(current.request());
  mapping::Match match = state.site->match(path, mapping::Dispatcher::request);
  if (auto answer = state.site->answer_alone(current.request(), path, match)) {
    mapping::send(current, std::move(*answer));
    return;
  }
  const auto open = std::make_shared<OpenExchange>(
      OpenExchange{std::move(exchange), state.site.get(), std::move(match)});
  http::Pace& pace = state.paces[std::hash<std::string_view>{}(path) % state.paces.size()];
  current.run(pace, [&state, open] { state.call(open); });
}

SessionCensus ServletApp::count_sessions(JNIEnv* env) const {
  SessionCensus census{.by_idle_minutes = state_->ledger->by_idle_minutes()};
  const auto target = state_->application_for_requests.lock(env);
  if (!target) return census;
  const auto counted =
      core::take(env, env->CallObjectMethod(target.get(), application_class->count_sessions));
  const boost::json::value own = core::from_java_tree(env, counted.get());
  census.timeout_minutes = own.at("timeout").as_int64();
  for (const auto& each : own.at("idle").as_object()) {
    census.by_idle_minutes[std::stoll(std::string(each.key()))] += each.value().as_int64();
  }
  return census;
}

void ServletApp::retire(JNIEnv* env, bool is_replaced) {
  const auto target = state_->application_for_requests.lock(env);
  if (!target) return;
  env->CallVoidMethod(target.get(), application_class->retire, static_cast<jboolean>(is_replaced));
  core::check(env);
}

void ServletApp::stop(JNIEnv* env) {
  State& state = *state_;
  if (state.stopped.exchange(true)) return;
  const auto is_ours = [&](const OpenExchange& open) { return open.site == state.site.get(); };
  for (const auto& open : open_exchanges().remove_if(is_ours)) open->exchange->abort();
  try {
    env->CallVoidMethod(state.application.get(), application_class->stop);
    core::check(env);
  } catch (const core::JavaError& error) {
    log::error("{}: failed to stop cleanly: {}", state.name, error.what());
  }
  state.seat.leave();
  servlet_sites().remove(state.site_id);
  state.application = {};
}

}  // namespace cattery::bridge
