#include "server/bridge/figures.h"
#include "server/core/object.h"

namespace cattery::bridge {
namespace {

constexpr const char* kMemoryUsage = "()Ljava/lang/management/MemoryUsage;";

JvmFigures::Memory memory_in(const core::Object& usage) {
  return {usage.ask("getUsed", "()J"), usage.ask("getCommitted", "()J"),
          usage.ask("getMax", "()J")};
}

std::string name_of_bean(const core::Object& bean) {
  return bean.call("getName", "()Ljava/lang/String;").text();
}

}  // namespace

JvmFigures jvm_figures() {
  const core::Object factory = core::Object::class_named("java.lang.management.ManagementFactory");
  const auto bean = [&](const std::string& kind) {
    return factory.call_static(("get" + kind).c_str(),
                               ("()Ljava/lang/management/" + kind + ";").c_str());
  };
  const auto beans = [&](const char* getter) {
    return factory.call_static(getter, "()Ljava/util/List;").elements();
  };
  JvmFigures figures;
  const core::Object memory = bean("MemoryMXBean");
  figures.areas["heap"] = memory_in(memory.call("getHeapMemoryUsage", kMemoryUsage));
  figures.areas["nonheap"] = memory_in(memory.call("getNonHeapMemoryUsage", kMemoryUsage));
  for (const core::Object& pool : beans("getMemoryPoolMXBeans")) {
    figures.pools[name_of_bean(pool)] = memory_in(pool.call("getUsage", kMemoryUsage));
  }
  for (const core::Object& collector : beans("getGarbageCollectorMXBeans")) {
    figures.collectors[name_of_bean(collector)] = {
        collector.ask("getCollectionCount", "()J"),
        std::chrono::milliseconds(collector.ask("getCollectionTime", "()J"))};
  }
  figures.threads = bean("ThreadMXBean").ask("getThreadCount", "()I");
  const core::Object loading = bean("ClassLoadingMXBean");
  figures.classes = loading.ask("getLoadedClassCount", "()I");
  figures.unloaded_classes = loading.ask("getUnloadedClassCount", "()J");
  figures.started = std::chrono::milliseconds(bean("RuntimeMXBean").ask("getStartTime", "()J"));
  return figures;
}

}  // namespace cattery::bridge
