#include "server/bridge/usage.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <mutex>
#include <utility>

#include "server/bridge/class_facts.h"
#include "server/bridge/figures.h"
#include "server/core/calls.h"
#include "server/core/tool_interface.h"
#include "server/log/log.h"

namespace cattery::bridge {

struct Account {
  std::atomic<std::int64_t> cpu_nanos = 0;
  std::atomic<std::int64_t> bytes = 0;
};

namespace metering {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::nanoseconds;

// A look at a thread's CPU clock is a system call, which would add a tenth to a small request. A
// call this short has hardly waited, so the time that it took stands for its CPU time.
constexpr auto kShortCall = std::chrono::microseconds(50);
// A longer one is charged from the last look, which is at most this much before its start.
constexpr auto kOldestLook = std::chrono::milliseconds(1);

// How far a thread has been charged. JVMTI's storage for the thread points to it.
struct Reading {
  Account* dedicated_to = nullptr;
  std::int64_t cpu_nanos = 0;
  std::int64_t bytes = 0;
};

struct Books {
  jvmtiEnv* tools = nullptr;
  jfieldID thread_id = nullptr;
  jfieldID context_loader = nullptr;
  core::Global<jclass> thread_bean;
  jmethodID allocated_by = nullptr;  // Null if this JVM has none.

  std::mutex accounts_mutex;
  std::map<std::string, Account> accounts;

  std::mutex readings_mutex;
  Reading never;  // Stands for a thread that is metered by the call, or has ended.
};

// Never destroyed: the JVM's threads run on while the process exits.
Books& books = *new Books;

// Of a thread of the server's.
struct OwnReading {
  bool is_new = true;
  Clock::time_point looked_at;
  nanoseconds cpu{};  // At that look, and what has been charged since.
  std::int64_t bytes = 0;
};

thread_local OwnReading own_reading;

nanoseconds own_cpu_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

// An `id` of 0 is the calling thread. Less than before if it cannot be told.
std::int64_t bytes_allocated(JNIEnv* env, jlong id) {
  if (!books.allocated_by) return 0;
  const jlong bytes = env->CallStaticLongMethod(books.thread_bean.get(), books.allocated_by, id);
  if (!env->ExceptionCheck()) return bytes;
  env->ExceptionClear();
  return 0;
}

std::int64_t advance(std::int64_t& mark, std::int64_t to) {
  return to > mark ? to - std::exchange(mark, to) : 0;
}

// Null if it is not to be read. Needs readings_mutex, as do the next two.
Reading* reading_of(jthread thread) {
  void* stored = nullptr;
  if (books.tools->GetThreadLocalStorage(thread, &stored) != JVMTI_ERROR_NONE) return nullptr;
  if (stored) return stored == &books.never ? nullptr : static_cast<Reading*>(stored);
  auto made = std::make_unique<Reading>();
  if (books.tools->SetThreadLocalStorage(thread, made.get()) != JVMTI_ERROR_NONE) return nullptr;
  return made.release();
}

void stop_reading(jthread thread) {
  delete reading_of(thread);
  books.tools->SetThreadLocalStorage(thread, &books.never);
}

// Returns whose thread it is; null if no app's.
Account* settle(JNIEnv* env, jthread thread) {
  Reading* reading = reading_of(thread);
  if (!reading) return nullptr;
  jlong cpu_nanos = 0;
  books.tools->GetThreadCpuTime(thread, &cpu_nanos);
  const std::int64_t cpu = advance(reading->cpu_nanos, cpu_nanos);
  const std::int64_t bytes =
      advance(reading->bytes, bytes_allocated(env, env->GetLongField(thread, books.thread_id)));
  Account* account = reading->dedicated_to;
  if (!account) {
    const core::Local<> loader(env, env->GetObjectField(thread, books.context_loader));
    const std::optional<LoaderOwner> owner = owner_of_loader(env, loader.get());
    if (!owner) return nullptr;
    account = &account_of(owner->app);
  }
  account->cpu_nanos += cpu;
  account->bytes += bytes;
  return account;
}

void JNICALL on_thread_end(jvmtiEnv*, JNIEnv* env, jthread thread) {
  const std::lock_guard lock(books.readings_mutex);
  if (!env->ExceptionCheck()) core::guarded(env, [&] { settle(env, thread); });
  env->ExceptionClear();
  stop_reading(thread);
}

// The bean's own method, since making the bean would add 30 ms to the server's start.
void find_allocation_counter(JNIEnv* env) {
  try {
    core::find_class(env, "java/lang/management/ManagementFactory");  // It loads the library.
    books.thread_bean = {env, core::find_class(env, "sun/management/ThreadImpl").get()};
    books.allocated_by =
        core::static_method(env, books.thread_bean.get(), "getThreadAllocatedMemory0", "(J)J");
  } catch (const core::JavaError& error) {
    log::warning("The metrics have no allocated bytes on this JVM: {}", error.what());
  }
}

}  // namespace
}  // namespace metering

using metering::books;

void start_metering(JNIEnv* env) {
  const auto thread = core::find_class(env, "java/lang/Thread");
  books.thread_id = env->GetFieldID(thread.get(), "tid", "J");
  core::check(env);
  books.context_loader =
      env->GetFieldID(thread.get(), "contextClassLoader", "Ljava/lang/ClassLoader;");
  core::check(env);
  owner_of_loader(env, nullptr);  // It looks its fields up once, and not as a thread ends.
  metering::find_allocation_counter(env);

  jvmtiEnv* tools = books.tools = core::new_jvmti();
  jvmtiCapabilities wanted{};
  wanted.can_get_thread_cpu_time = 1;
  core::require(tools->AddCapabilities(&wanted), "AddCapabilities");
  jvmtiEventCallbacks callbacks{};
  callbacks.ThreadEnd = metering::on_thread_end;
  core::require(tools->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  core::require(tools->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_THREAD_END, nullptr),
                "SetEventNotificationMode");
}

Account& account_of(const std::string& app) {
  const std::lock_guard lock(books.accounts_mutex);
  return books.accounts[app];
}

void dedicate_thread(Account& account) {
  core::attach();
  const std::lock_guard lock(books.readings_mutex);
  if (metering::Reading* reading = metering::reading_of(nullptr)) reading->dedicated_to = &account;
}

Metered::Metered(JNIEnv* env, Account& account)
    : env_(env), account_(account), began_(metering::Clock::now()) {
  metering::OwnReading& own = metering::own_reading;
  if (std::exchange(own.is_new, false)) {
    own.bytes = metering::bytes_allocated(env, 0);
    const std::lock_guard lock(books.readings_mutex);
    metering::stop_reading(nullptr);
  }
  if (began_ - own.looked_at < metering::kOldestLook) return;
  own.cpu = metering::own_cpu_time();
  own.looked_at = began_ = metering::Clock::now();
}

// Between its calls such a thread allocates next to nothing.
Metered::~Metered() {
  metering::OwnReading& own = metering::own_reading;
  const auto now = metering::Clock::now();
  std::chrono::nanoseconds used = now - began_;
  if (used < metering::kShortCall) {
    own.cpu += used;
  } else {
    const std::chrono::nanoseconds before = std::exchange(own.cpu, metering::own_cpu_time());
    own.looked_at = now;
    used = std::clamp(own.cpu - before, std::chrono::nanoseconds(0), used);
  }
  account_.cpu_nanos += used.count();
  account_.bytes += metering::advance(own.bytes, metering::bytes_allocated(env_, 0));
}

std::map<std::string, AppUsage> usage_of_apps() {
  JNIEnv* env = core::attach();
  const auto threads = core::listed_by("GetAllThreads", [](jint* count, jobject** all) {
    return core::jvmti()->GetAllThreads(count, all);
  });
  std::map<const Account*, int> thread_counts;
  for (const core::Object& thread : threads) {
    const std::lock_guard lock(books.readings_mutex);
    ++thread_counts[metering::settle(env, thread.get())];
  }
  std::map<std::string, AppUsage> usage;
  const std::lock_guard lock(books.accounts_mutex);
  for (const auto& [app, account] : books.accounts) {
    usage[app] = {std::chrono::nanoseconds(account.cpu_nanos), std::nullopt,
                  thread_counts[&account]};
    if (books.allocated_by) usage[app].allocated_bytes = account.bytes;
  }
  return usage;
}

}  // namespace cattery::bridge
