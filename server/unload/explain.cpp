#include "server/unload/explain.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <functional>
#include <system_error>

#include "server/core/calls.h"
#include "server/core/tool_interface.h"
#include "server/log/log.h"
#include "server/unload/heap.h"

namespace cattery::unload {
namespace {

namespace fs = std::filesystem;

class Stopwatch {
 public:
  std::int64_t milliseconds() const {
    return (std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1);
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// A dump holds the apps' data.
class PrivateFolder {
 public:
  explicit PrivateFolder(fs::path path) : path_(std::move(path)) {
    if (::mkdir(path_.c_str(), 0700) != 0) {
      throw std::system_error(errno, std::generic_category(),
                              path_.string() + " cannot be created");
    }
  }
  PrivateFolder(const PrivateFolder&) = delete;
  ~PrivateFolder() {
    std::error_code error;
    fs::remove_all(path_, error);
    if (error) log::error("{} could not be deleted: {}", path_.string(), error.message());
  }

 private:
  fs::path path_;
};

// A dump that filled the disk would harm the apps. With its index, it is about twice the heap.
void require_room(const fs::path& folder) {
  const Object runtime =
      Object::class_named("java.lang.Runtime").call_static("getRuntime", "()Ljava/lang/Runtime;");
  const std::uintmax_t needed =
      2 * (runtime.ask("totalMemory", "()J") - runtime.ask("freeMemory", "()J"));
  const std::uintmax_t available = fs::space(folder).available;
  if (available >= needed) return;
  throw std::runtime_error(
      fmt::format("The disk of {} is too full: it has {} MB free, of {} needed", folder.string(),
                  available >> 20, needed >> 20));
}

// As heapdump::kClassParts describes it.
Object class_table() {
  JNIEnv* env = core::attach();
  std::vector<jfieldID> fields;
  for (const heapdump::ClassPart& part : heapdump::kClassParts) {
    fields.push_back(env->GetFieldID(core::find_class(env, "java/lang/Class").get(), part.name,
                                     part.descriptor));
    core::check(env);
  }

  std::vector<Object> cells;
  for (const Object& type : loaded_classes()) {
    std::vector<Object> row{type};
    for (jfieldID field : fields)
      row.push_back(Object::adopt(env->GetObjectField(type.get(), field)));
    if (std::any_of(row.begin() + 1, row.end(), std::mem_fn(&Object::get))) {
      cells.insert(cells.end(), row.begin(), row.end());
    }
  }

  const auto table = core::take<jobjectArray>(
      env, env->NewObjectArray(static_cast<jsize>(1 + cells.size()),
                               core::find_class(env, "java/lang/Object").get(), nullptr));
  jsize index = 0;
  env->SetObjectArrayElement(table.get(), index++, table.get());
  for (const Object& cell : cells) env->SetObjectArrayElement(table.get(), index++, cell.get());
  return Object::share(table.get());
}

void dump_heap(const fs::path& file) {
  const Object dumper =
      Object::class_named("java.lang.management.ManagementFactory")
          .call_static("getPlatformMXBean",
                       "(Ljava/lang/Class;)Ljava/lang/management/PlatformManagedObject;",
                       Object::class_named("com.sun.management.HotSpotDiagnosticMXBean"));
  if (!dumper) throw std::runtime_error("This JDK lacks the module jdk.management");
  [[maybe_unused]] const Object table = class_table();
  const Stopwatch pause;
  dumper.call("dumpHeap", "(Ljava/lang/String;Z)V", Object::of_text(file.string()), true);
  log::info("A heap dump of {} MB paused the apps for up to {} ms.", fs::file_size(file) >> 20,
            pause.milliseconds());
}

}  // namespace

std::map<std::int64_t, heapdump::Path> explain(const std::set<std::int64_t>& loaders,
                                               const fs::path& folder) {
  const PrivateFolder private_folder(folder);
  require_room(folder);
  const fs::path file = folder / "live.hprof";
  dump_heap(file);
  return heapdump::find_paths(file, loaders);
}

void force_collection(std::size_t generations) {
  const Stopwatch pause;
  core::require(core::jvmti()->ForceGarbageCollection(), "ForceGarbageCollection");
  log::info("A forced collection for {} retired generation{} paused the apps for up to {} ms.",
            generations, generations == 1 ? "" : "s", pause.milliseconds());
}

}  // namespace cattery::unload
