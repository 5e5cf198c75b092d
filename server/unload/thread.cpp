#include "server/unload/thread.h"

#include <algorithm>

#include "server/core/tool_interface.h"

namespace cattery::unload {
namespace {

constexpr jint kMostFrames = 4096;

std::mutex suspending;

// Asks once for the rights over threads.
jvmtiEnv* thread_tools() {
  static const bool asked = [] {
    jvmtiCapabilities signal{};
    signal.can_signal_thread = 1;
    core::require(core::jvmti()->AddCapabilities(&signal), "AddCapabilities");
    jvmtiCapabilities suspend{};
    suspend.can_suspend = 1;
    return core::jvmti()->AddCapabilities(&suspend) == JVMTI_ERROR_NONE;
  }();
  static_cast<void>(asked);
  return core::jvmti();
}

// JVMTI lists no virtual threads. The JDK keeps them in a tree of containers.
void add_virtual_threads(const Object& container, std::vector<Thread>& threads) {
  constexpr const char* kStream = "()Ljava/util/stream/Stream;";
  for (const Object& each : container.call("threads", kStream).elements()) {
    if (Thread(each).is_virtual()) threads.emplace_back(each);
  }
  for (const Object& child : container.call("children", kStream).elements()) {
    add_virtual_threads(child, threads);
  }
}

}  // namespace

std::vector<Thread> Thread::all() {
  jvmtiEnv* tools = thread_tools();
  jthread current = nullptr;
  core::require(tools->GetCurrentThread(&current), "GetCurrentThread");
  const Object self = Object::adopt(current);

  const auto list = [&](jint* count, jobject** all) { return tools->GetAllThreads(count, all); };
  std::vector<Thread> threads;
  for (const Object& each : core::listed_by("GetAllThreads", list)) {
    if (each != self) threads.emplace_back(each);
  }
  if (Object::class_in_use("java.lang.VirtualThread")) {
    add_virtual_threads(Object::class_named("jdk.internal.vm.ThreadContainers")
                            .call_static("root", "()Ljdk/internal/vm/ThreadContainer;"),
                        threads);
  }
  return threads;
}

std::string Thread::name() const {
  const std::string given = object_.field("name").text();
  return given.empty() ? "#" + std::to_string(object_.number("tid")) : given;
}

bool Thread::is_attached() const {
  return object_.type() == Object::class_named("java.lang.Thread") && !task_of(object_);
}

std::vector<Frame> Thread::frames(Ownership& ownership) const {
  jvmtiEnv* tools = thread_tools();
  std::vector<jvmtiFrameInfo> stack(kMostFrames);
  jint count = 0;
  // It fails only for a thread that has ended.
  if (tools->GetStackTrace(object_.get(), 0, kMostFrames, stack.data(), &count) != JVMTI_ERROR_NONE)
    return {};
  std::vector<Frame> frames;
  for (const jvmtiFrameInfo& frame : std::span(stack).first(count)) {
    jclass declaring = nullptr;
    if (tools->GetMethodDeclaringClass(frame.method, &declaring) != JVMTI_ERROR_NONE) continue;
    const Object type = Object::adopt(declaring);
    frames.push_back({ownership.owner_of_class(type), type});
  }
  return frames;
}

bool Thread::runs_code_of(Owner owner, Ownership& ownership) const {
  return std::ranges::count(frames(ownership), owner, &Frame::owner) > 0;
}

// It fails only for a thread that has ended.
void Thread::raise_interrupt_flag() const { thread_tools()->InterruptThread(object_.get()); }

bool Thread::throw_in(const Object& error) const {
  return thread_tools()->StopThread(object_.get(), error.get()) == JVMTI_ERROR_NONE;
}

Suspension::Suspension(Thread thread)
    : turn_(suspending),
      thread_(std::move(thread)),
      suspended_(thread_tools()->SuspendThread(thread_.object().get()) == JVMTI_ERROR_NONE) {}

Suspension::~Suspension() {
  if (suspended_) core::jvmti()->ResumeThread(thread_.object().get());
}

}  // namespace cattery::unload
