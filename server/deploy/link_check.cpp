#include "server/deploy/link_check.h"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <list>

#include "loaders/classpath/cores.h"
#include "loaders/linkage/check.h"
#include "server/bridge/running_jdk.h"
#include "server/deploy/link_subject.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

using linkage::Finding;
using linkage::Severity;
using FindingList = std::vector<Finding>;

constexpr int kBackgroundNiceness = 10;
constexpr std::size_t kMostErrorsInARefusal = 10;

// The findings of the latest checks, by their subjects' digests.
class RecentChecks {
 public:
  std::optional<FindingList> find(std::size_t digest) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(checks_, digest, &Check::first);
    if (found == checks_.end()) return std::nullopt;
    checks_.splice(checks_.begin(), checks_, found);
    return found->second;
  }

  void keep(std::size_t digest, const FindingList& findings) {
    constexpr std::size_t kMostKept = 64;
    const std::lock_guard lock(mutex_);
    checks_.emplace_front(digest, findings);
    if (checks_.size() > kMostKept) checks_.pop_back();
  }

 private:
  using Check = std::pair<std::size_t, FindingList>;
  std::mutex mutex_;
  std::list<Check> checks_;
};

// A mutex that a check can stop waiting for.
class BackgroundTurn {
 public:
  bool take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    return freed_.wait(lock, stop, [this] { return !std::exchange(is_taken_, true); });
  }

  void unlock() {
    const std::lock_guard lock(mutex_);
    is_taken_ = false;
    freed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any freed_;
  bool is_taken_ = false;
};

// Never destroyed: checks may be running when the process ends.
struct AllChecks {
  RecentChecks recent;
  BackgroundTurn turn;
};

AllChecks& all_checks() {
  static auto& checks = *new AllChecks;
  return checks;
}

void refuse_if_errors(const FindingList& findings) {
  std::string text;
  std::size_t errors = 0;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::error) continue;
    if (errors++ < kMostErrorsInARefusal) text += finding.text() + "\n";
  }
  if (errors == 0) return;
  if (errors > kMostErrorsInARefusal) {
    text += fmt::format("`cattery check` lists {} more.\n", errors - kMostErrorsInARefusal);
  }
  throw std::runtime_error(text + "To deploy it as it is, set deploy.check to warn.");
}

void log_findings(const std::string& app, const FindingList& findings, const FindingList& logged) {
  for (const Finding& finding : findings) {
    const std::string text = finding.text();
    if (std::ranges::count(logged, text, &Finding::text) > 0) continue;
    log::write(finding.severity == Severity::error ? log::Level::error : log::Level::warning,
               fmt::format("{}: {}", app, text));
  }
}

}  // namespace

class LinkCheck::Job {
 public:
  Job(Services& services, const bridge::AppPlan& plan)
      : core_(services.config.core),
        root_(plan.root),
        extra_(plan.settings.loader.extra),
        limits_(plan.settings.limits.archive),
        subject_(plan, services.surroundings(plan.settings.loader).parents) {}

  FindingList check_class_path() const { return linkage::check_class_path(subject_.loader()); }

  FindingList check_now() {
    const std::size_t digest = subject_.digest();
    if (auto known = all_checks().recent.find(digest)) return *known;
    return *check(digest, *bridge::running_jdk(core_), classpath::usable_cores(), {});
  }

  // Nothing if it is stopped first.
  std::optional<FindingList> check_in_turn(const std::stop_token& stop) {
    const std::size_t digest = subject_.digest();
    if (auto known = all_checks().recent.find(digest)) return known;
    if (!all_checks().turn.take(stop)) return std::nullopt;
    const std::lock_guard turn(all_checks().turn, std::adopt_lock);
    if (auto known = all_checks().recent.find(digest)) return known;
    if (stop.stop_requested()) return std::nullopt;

    // An open jar has a lock, and the app must not wait for a thread that seldom gets to run.
    const auto jdk = bridge::running_jdk(core_);
    subject_.index =
        classpath::ClassPathIndex::of_app(root_, jdk->feature_version(), extra_, limits_);
    return check(digest, *jdk, 1, stop);
  }

 private:
  std::optional<FindingList> check(std::size_t digest, const linkage::Jdk& jdk, unsigned threads,
                                   const std::stop_token& stop) {
    linkage::Report report =
        linkage::check(subject_.loader(), jdk, {subject_.named_classes, threads, stop});
    if (report.is_abandoned) return std::nullopt;
    all_checks().recent.keep(digest, report.findings);
    return std::move(report.findings);
  }

  const config::Core& core_;
  std::filesystem::path root_;
  std::vector<std::filesystem::path> extra_;
  archive::Limits limits_;
  LinkSubject subject_;
};

LinkCheck::LinkCheck(Services& services, const bridge::AppPlan& plan) : app_(plan.name) {
  if (plan.settings.deploy.check == config::Check::off) return;
  findings_ = std::make_shared<Findings>();
  if (plan.settings.deploy.check == config::Check::warn) {
    job_ = std::make_unique<Job>(services, plan);
    findings_->set({Findings::State::running, job_->check_class_path()});
    return;
  }
  FindingList found = Job(services, plan).check_now();
  refuse_if_errors(found);
  findings_->set({Findings::State::done, std::move(found)});
}

LinkCheck::~LinkCheck() = default;

void LinkCheck::begin() {
  if (!findings_) return;
  log_findings(app_, findings_->view().list, {});
  if (!job_) return;
  background_ = std::jthread([this](const std::stop_token& stop) {
    ::pthread_setname_np(::pthread_self(), "check");
    ::setpriority(PRIO_PROCESS, ::gettid(), ::getpriority(PRIO_PROCESS, 0) + kBackgroundNiceness);
    Findings::View view{Findings::State::abandoned, findings_->view().list};
    try {
      if (std::optional<FindingList> found = std::exchange(job_, nullptr)->check_in_turn(stop)) {
        log_findings(app_, *found, view.list);
        view = {Findings::State::done, std::move(*found)};
      }
    } catch (const std::exception& error) {
      log::warning("{}: its links could not be checked. {}", app_, error.what());
      view.state = Findings::State::failed;
    }
    findings_->set(std::move(view));
  });
}

}  // namespace cattery::deploy
