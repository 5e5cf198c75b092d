#include "server/unload/force.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "server/unload/heap.h"

namespace cattery::unload {
namespace {

constexpr int kTriesOnAVirtualThread = 1000;

// How many of the top frames are the JDK's, or of a class in `likewise`.
int jdk_depth(const std::vector<Frame>& frames, const std::vector<Object>& likewise = {}) {
  const auto other = std::ranges::find_if(frames, [&](const Frame& each) {
    return each.owner != Owner::jdk && std::ranges::count(likewise, each.type) == 0;
  });
  return static_cast<int>(other - frames.begin());
}

}  // namespace

std::vector<Thread> left_after(std::chrono::milliseconds patience, std::vector<Thread> threads,
                               const std::function<bool(const Thread&)>& still_there) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (;;) {
    std::erase_if(threads, std::not_fn(still_there));
    if (threads.empty() || std::chrono::steady_clock::now() >= deadline) return threads;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::string close_what_blocks(const Thread& thread, Remains& remains) {
  static constexpr std::array<std::pair<const char*, const char*>, 4> kClosers{{
      {"sun.nio.ch.NioSocketImpl", "close"},
      {"java.nio.channels.SelectableChannel", "close"},
      {"sun.nio.ch.SelectorImpl", "close"},
      {"sun.nio.ch.AsynchronousChannelGroupImpl", "shutdownNow"},
  }};
  const std::vector<Frame> frames = thread.frames(remains);
  const int depth = jdk_depth(frames);
  // What a shared library waits on is that library's.
  if (depth == 0 || (std::cmp_less(depth, frames.size()) && frames[depth].owner != Owner::app))
    return "";
  std::string closed;  // accept() has two sockets: the one that it waits on, and the one to come.
  for (const Object& local : locals_of(thread.object(), depth)) {
    const Object waited_on =
        local.is_a("sun.nio.ch.EPollPort$EventHandlerTask") ? local.field("this$0") : local;
    for (const auto& [type, method] : kClosers) {
      if (!waited_on.is_a(type)) continue;
      waited_on.call(method, "()V");
      closed = waited_on.type_name();
    }
  }
  return closed;
}

void throw_out(const Thread& thread, Remains& remains) {
  const Object error =
      Object::class_named("java.lang.Error")
          .create("(Ljava/lang/String;)V",
                  Object::of_text("This thread's app has been unloaded by the server."));
  // What stands behind System.out has no state that an error could spoil.
  const std::vector<Object> printing{Object::class_named("cattery.loader.NamedOutput"),
                                     Object::class_named("cattery.loader.ServerLog")};
  const auto attempt = [&] {
    const Suspension still(thread);
    const std::vector<Frame> frames = thread.frames(remains);
    const int depth = jdk_depth(frames, printing);
    return std::cmp_less(depth, frames.size()) && frames[depth].owner == Owner::app &&
           thread.throw_in(error);
  };
  // A virtual thread takes the error only in the moments when it runs, so it is woken again and
  // again.
  for (int i = 0; !attempt() && thread.is_virtual() && i < kTriesOnAVirtualThread; ++i) {
    thread.interrupt();
    std::this_thread::sleep_for(std::chrono::microseconds(i % 50));
  }
}

}  // namespace cattery::unload
