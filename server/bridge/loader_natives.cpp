#include "server/bridge/loader_natives.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <unordered_map>

#include "server/bridge/class_trace_source.h"
#include "server/bridge/handle_table.h"
#include "server/bridge/loader_java.h"
#include "server/bridge/system_path.h"
#include "server/core/calls.h"
#include "server/core/values.h"

namespace cattery::bridge {
namespace {

using classpath::ResourceEntry;

// The classes that a loader has defined, by the entry that each came from. The references are weak,
// since a class lives exactly as long as its loader.
class EntryCache {
 public:
  jobject find(JNIEnv* env, const ResourceEntry& entry) {
    const std::lock_guard lock(mutex_);
    const auto found = classes_.find(&entry);
    return found == classes_.end() ? nullptr : found->second.lock(env).release();
  }

  void put(JNIEnv* env, const ResourceEntry& entry, jobject type) {
    core::Weak<> weak(env, type);
    const std::lock_guard lock(mutex_);
    classes_.try_emplace(&entry, std::move(weak));
  }

  std::vector<const ResourceEntry*> entries() {
    std::vector<const ResourceEntry*> all;
    const std::lock_guard lock(mutex_);
    all.reserve(classes_.size());
    for (const auto& [entry, type] : classes_) all.push_back(entry);
    return all;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const ResourceEntry*, core::Weak<>> classes_;
};

struct OpenLoader {
  OpenLoader(std::shared_ptr<const delegation::Loader> logic, Side side)
      : logic(std::move(logic)), side(side) {}

  std::shared_ptr<const delegation::Loader> logic;
  Side side;
  EntryCache cache;
};

constexpr const char* kNameToClass = "(Ljava/lang/String;)Ljava/lang/Class;";

struct LoaderRuntime {
  LoaderRuntime(JNIEnv* env, jclass shell)
      : system(env),
        find_loaded(core::method(env, shell, "findLoadedClass", kNameToClass)),
        from_parent(core::method(env, shell, "fromParent", kNameToClass)),
        define(core::method(env, shell, "define",
                            "(Ljava/lang/String;Ljava/nio/ByteBuffer;IZZ)Ljava/lang/Class;")) {}

  HandleTable<OpenLoader> loaders;
  SystemPath system;
  jmethodID find_loaded;
  jmethodID from_parent;
  jmethodID define;
  // Stands in for every closed loader.
  std::shared_ptr<OpenLoader> empty = std::make_shared<OpenLoader>(
      std::make_shared<delegation::Loader>(classpath::ClassPathIndex::of_locations({}, 0),
                                           delegation::Policy(), nullptr),
      Side::app);
};

// Never destroyed: Java threads go on loading classes while the process exits.
LoaderRuntime* loader_runtime = nullptr;

std::shared_ptr<OpenLoader> loader_with(jlong id) {
  auto loader = loader_runtime->loaders.find(std::abs(id));
  return loader ? loader : loader_runtime->empty;
}

std::string read_or_raise(const ResourceEntry& entry, const char* java_class) {
  try {
    return entry.read();
  } catch (const std::system_error& error) {
    // The JVM would remember a class that was not found, long after descriptors are to be had
    // again.
    const bool passes = error.code() == std::errc::too_many_files_open ||
                        error.code() == std::errc::too_many_files_open_in_system;
    throw core::Raise(passes ? "java/lang/InternalError" : java_class, error.what());
  } catch (const std::runtime_error& error) {
    throw core::Raise(java_class, error.what());
  }
}

// One search for one class. A Class is a local reference of the native call.
class JniCore final : public delegation::Core {
 public:
  JniCore(JNIEnv* env, jobject shell, jlong id, jstring name)
      : env_(env),
        shell_(shell),
        loader_(loader_with(id)),
        is_copy_(id < 0),
        java_name_(name),
        name_(core::from_java_string(env, name)) {}

  delegation::Answer load() {
    return traced([this] { return loader_->logic->load_class(name_, *this); });
  }

  delegation::Answer define_own() {
    return traced([this]() -> delegation::Answer {
      const ResourceEntry* entry = loader_->logic->own_class(name_);
      return {entry ? define(*entry) : nullptr, delegation::Step::self};
    });
  }

 private:
  delegation::Answer traced(const auto& search) {
    return is_tracing() ? trace_search(env_, shell_, name_, search) : search();
  }

  delegation::Class cached(const ResourceEntry& entry) override {
    return is_copy_ ? nullptr : loader_->cache.find(env_, entry);
  }

  delegation::Class find_loaded() override {
    return passed(env_->CallObjectMethod(shell_, loader_runtime->find_loaded, java_name_));
  }

  delegation::Class from_system() override {
    const bool with_ours = loader_->side == Side::server;
    return passed(loader_runtime->system.find(env_, name_, java_name_, with_ours));
  }

  delegation::Class define(const ResourceEntry& entry) override {
    std::string bytes = read_or_raise(entry, "java/lang/ClassNotFoundException");
    const core::Local<> buffer(
        env_, passed(env_->NewDirectByteBuffer(bytes.data(), static_cast<jlong>(bytes.size()))));
    const auto& sources = loader_->logic->index().sources();
    const auto source =
        std::ranges::find(sources, entry.source, [](const auto& each) { return each.get(); });
    const std::string folder(entry.path.substr(0, entry.path.rfind('/') + 1));
    const bool sealed = entry.source->manifest().is_true(folder, "Sealed");
    const bool verified = loader_->side == Side::app && entry.source->is_signed();
    jobject type = passed(
        env_->CallObjectMethod(shell_, loader_runtime->define, java_name_, buffer.get(),
                               static_cast<jint>(source - sources.begin()),
                               static_cast<jboolean>(sealed), static_cast<jboolean>(verified)));
    if (!is_copy_) loader_->cache.put(env_, entry, type);
    return type;
  }

  delegation::Class from_parent() override {
    return passed(env_->CallObjectMethod(shell_, loader_runtime->from_parent, java_name_));
  }

  jobject passed(jobject result) const {
    core::propagate(env_);
    return result;
  }

  JNIEnv* env_;
  jobject shell_;
  std::shared_ptr<OpenLoader> loader_;
  bool is_copy_;  // A throwaway loader, which shares the search but not the classes.
  jstring java_name_;
  std::string name_;
};

jobject load_class(JNIEnv* env, jobject shell, jlong id, jstring name) {
  return core::guarded(
      env, [&] { return static_cast<jobject>(JniCore(env, shell, id, name).load().type); });
}

jstring name_step(JNIEnv* env, jobject shell, jlong id, jstring name) {
  return core::guarded(env, [&]() -> jstring {
    const delegation::Answer answer = JniCore(env, shell, id, name).load();
    return answer ? core::to_java_string(env, name_of(answer.step)).release() : nullptr;
  });
}

jobject define_own(JNIEnv* env, jobject shell, jlong id, jstring name) {
  return core::guarded(
      env, [&] { return static_cast<jobject>(JniCore(env, shell, id, name).define_own().type); });
}

jobjectArray locate_resource(JNIEnv* env, jclass, jlong id, jstring java_name, jboolean own) {
  return core::guarded(env, [&] {
    const auto loader = loader_with(id);
    const std::string name = core::from_java_string(env, java_name);
    std::vector<std::optional<std::string>> urls;
    for (const auto* entry :
         own ? loader->logic->own_resources(name) : loader->logic->resources(name)) {
      urls.push_back(entry ? std::optional(entry->url()) : std::nullopt);
    }
    return to_java_strings(env, urls).release();
  });
}

jbyteArray read_small_resource(JNIEnv* env, jclass, jlong id, jstring name) {
  return core::guarded(env, [&]() -> jbyteArray {
    constexpr std::uint64_t kLargest = 1 << 20;
    const auto loader = loader_with(id);
    const ResourceEntry* entry =
        loader->logic->resources(core::from_java_string(env, name)).front();
    if (!entry || entry->is_folder || entry->size > kLargest || entry->source->is_signed())
      return nullptr;
    return core::to_java_bytes(env, read_or_raise(*entry, "java/io/IOException")).release();
  });
}

jobjectArray describe_package(JNIEnv* env, jclass, jlong id, jint source, jstring name) {
  return core::guarded(env, [&] {
    const auto loader = loader_runtime->loaders.find(std::abs(id));
    std::string folder = core::from_java_string(env, name) + '.';
    std::ranges::replace(folder, '.', '/');
    std::vector<std::optional<std::string>> facts;
    for (const char* attribute :
         {"Specification-Title", "Specification-Version", "Specification-Vendor",
          "Implementation-Title", "Implementation-Version", "Implementation-Vendor"}) {
      const std::string_view fact =
          loader ? loader->logic->index().sources().at(source)->manifest().of(folder, attribute)
                 : "";
      facts.push_back(fact.empty() ? std::nullopt : std::optional<std::string>(fact));
    }
    return to_java_strings(env, facts).release();
  });
}

}  // namespace

void bind_loader_natives(JNIEnv* env) {
  const auto shell = core::find_class(env, "cattery/loader/IndexedClassLoader");
  loader_runtime = new LoaderRuntime(env, shell.get());
  core::register_natives(
      env, shell.get(),
      {{"load", "(JLjava/lang/String;)Ljava/lang/Class;", load_class},
       {"step", "(JLjava/lang/String;)Ljava/lang/String;", name_step},
       {"defineOwn", "(JLjava/lang/String;)Ljava/lang/Class;", define_own},
       {"locate", "(JLjava/lang/String;Z)[Ljava/lang/String;", locate_resource},
       {"readSmall", "(JLjava/lang/String;)[B", read_small_resource},
       {"describePackage", "(JILjava/lang/String;)[Ljava/lang/String;", describe_package}});
}

int runtime_java_version() { return loader_runtime->system.java_version(); }

const SystemPath& system_path() { return loader_runtime->system; }

std::int64_t open_loader(std::shared_ptr<const delegation::Loader> loader, Side side) {
  return loader_runtime->loaders.insert(std::make_shared<OpenLoader>(std::move(loader), side));
}

std::shared_ptr<const delegation::Loader> logic_of_loader(std::int64_t id) {
  const auto loader = loader_runtime->loaders.find(id);
  return loader ? loader->logic : nullptr;
}

std::optional<std::string> source_of_defined(JNIEnv* env, std::int64_t id, std::string_view name) {
  const auto loader = loader_runtime->loaders.find(id);
  if (!loader) return std::nullopt;
  const ResourceEntry* entry = loader->logic->own_class(name);
  const core::Local<> type(env, entry ? loader->cache.find(env, *entry) : nullptr);
  return type ? entry->source->name() : "";
}

std::vector<Definitions> all_definitions() {
  std::vector<Definitions> all;
  for (const auto& open : loader_runtime->loaders.all())
    all.push_back({open->logic, open->cache.entries()});
  return all;
}

void close_loader(std::int64_t id) { loader_runtime->loaders.remove(id); }

}  // namespace cattery::bridge
