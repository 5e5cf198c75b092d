#include "loaders/archive/zip.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <system_error>

#include "loaders/archive/directory.h"

namespace cattery::archive {
namespace {

namespace fs = std::filesystem;

template <auto close>
struct Closer {
  void operator()(auto* handle) const { close(handle); }
};
struct StreamCloser {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, StreamCloser>;
using Handle = std::unique_ptr<zip_t, Closer<zip_discard>>;

constexpr std::uint64_t kLargestRead = std::uint64_t{1} << 30;
constexpr std::uint64_t kLargestPiece = 16 << 20;  // A larger entry is streamed by libzip.
constexpr std::uint64_t kPieceSize = 64 << 10;

Error damaged(const fs::path& file, std::string_view cause) {
  return Error(
      fmt::format("{} is damaged ({}). Build or copy it again.", file.filename().string(), cause));
}

Error unopened(const fs::path& file) {
  const std::string cause = std::generic_category().message(errno);
  return Error(fmt::format("{} cannot be opened: {}.", file.filename().string(), cause));
}

Bounds bounds_or_refusal(const fs::path& file, int descriptor) {
  const std::string name = file.filename();
  const auto bounds = find_bounds(descriptor);
  if (!bounds && begins_like_zip(descriptor)) {
    throw Incomplete(
        fmt::format("{} is not a complete zip archive: its end is missing. Let the copy finish, or "
                    "copy it again.",
                    name));
  }
  if (!bounds) {
    throw Error(fmt::format(
        "{} is not a zip archive, as a WAR or a jar must be. Check that it is the right file.",
        name));
  }
  return *bounds;
}

Handle open_with_libzip(const fs::path& file, int descriptor, const Bounds& bounds) {
  Stream stream(fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "rb"));
  if (!stream) throw unopened(file);
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, Closer<zip_error_fini>> error_owner(&error);
  zip_source_t* source = zip_source_filep_create(stream.get(), bounds.start,
                                                 static_cast<zip_int64_t>(bounds.length), &error);
  if (!source) throw damaged(file, zip_error_strerror(&error));
  std::ignore = stream.release();
  Handle handle(zip_open_from_source(source, ZIP_RDONLY, &error));
  if (!handle) {
    zip_source_free(source);
    throw damaged(file, zip_error_strerror(&error));
  }
  return handle;
}

zip_source_t* packed_source(zip_t* target, zip_t* origin, zip_uint64_t index) {
#if LIBZIP_VERSION_MAJOR == 1 && LIBZIP_VERSION_MINOR < 10
  return zip_source_zip(target, origin, index, 0, 0, -1);
#else
  return zip_source_zip_file(target, origin, index, ZIP_FL_COMPRESSED, 0, -1, nullptr);
#endif
}

}  // namespace

struct Zip::State : Directory {
  // For what is rare: other methods, very large entries, legacy names and copies.
  zip_t* libzip() {
    if (!handle) handle = open_with_libzip(file, fileno(stream.get()), bounds);
    if (zip_get_num_entries(handle.get(), 0) != std::ssize(entries)) {
      throw damaged(file, "its directory contradicts itself");
    }
    return handle.get();
  }

  bool is_usual(std::size_t index) const {
    return packings[index].method != Packing::Method::other &&
           std::max(entries[index].size, packings[index].size) <= kLargestPiece;
  }

  fs::path file;
  Stream stream;
  Bounds bounds;
  std::mutex mutex;  // A libzip handle is not safe across threads, even for reads.
  Handle handle;
};

Zip::Zip(const fs::path& file) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.file = file;
  state.stream.reset(std::fopen(file.c_str(), "rbe"));
  if (!state.stream) throw unopened(file);
  state.bounds = bounds_or_refusal(file, fileno(state.stream.get()));
  try {
    static_cast<Directory&>(state) = read_directory(fileno(state.stream.get()), state.bounds);
  } catch (const Damage& damage) {
    throw damaged(file, damage.what());
  }
  for (std::size_t index = 0; index < state.entries.size(); ++index) {
    std::string& name = state.entries[index].name;
    if (state.packings[index].has_legacy_name) {
      const char* decoded = zip_get_name(state.libzip(), index, 0);
      if (!decoded) throw damaged(file, zip_strerror(state.libzip()));
      name = decoded;
    }
    std::ranges::replace(name, '\\', '/');
  }
  state.handle.reset();
}

Zip::~Zip() = default;

const fs::path& Zip::file() const { return state_->file; }

std::uint64_t Zip::size() const { return state_->bounds.length; }

const std::vector<Entry>& Zip::entries() const { return state_->entries; }

std::string Zip::read(std::size_t index) const {
  const Entry& entry = state_->entries.at(index);
  if (entry.size >= kLargestRead) {
    throw Error(fmt::format("{} in {} is too large to be read into memory: {} bytes.", entry.name,
                            file().filename().string(), entry.size));
  }
  try {
    if (state_->is_usual(index)) {
      return unpack(fileno(state_->stream.get()), entry, state_->packings[index]);
    }
  } catch (const Damage& damage) {
    throw damaged(file(), fmt::format("{}: {}", entry.name, damage.what()));
  }
  std::string bytes;
  stream(index, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void Zip::stream(std::size_t index, const std::function<void(std::string_view)>& sink) const {
  const Entry& entry = state_->entries.at(index);
  if (state_->is_usual(index)) return sink(read(index));
  const auto failure = [&](std::string_view cause) {
    return damaged(file(), fmt::format("{}: {}", entry.name, cause));
  };
  const std::lock_guard lock(state_->mutex);
  zip_t* zip = state_->libzip();
  const std::unique_ptr<zip_file_t, Closer<zip_fclose>> opened(zip_fopen_index(zip, index, 0));
  if (!opened) {
    const int code = zip_error_code_zip(zip_get_error(zip));
    if (code != ZIP_ER_NOPASSWD && code != ZIP_ER_COMPNOTSUPP) throw failure(zip_strerror(zip));
    throw Error(fmt::format("{} in {} is encrypted or packed in an unknown way. Pack it with jar.",
                            entry.name, file().filename().string()));
  }

  // The checksum is compared by the read that finds the end.
  std::string piece(std::min(entry.size, kPieceSize) + 1, '\0');
  std::uint64_t total = 0;
  while (const zip_int64_t got = zip_fread(opened.get(), piece.data(), piece.size())) {
    if (got < 0) throw failure(zip_file_strerror(opened.get()));
    total += got;
    if (total > entry.size) break;
    sink({piece.data(), static_cast<std::size_t>(got)});
  }
  if (total != entry.size) throw failure(kWrongSize);
}

void Zip::copy_to(const fs::path& target, const std::map<std::size_t, Change>& changes) const {
  const std::lock_guard lock(state_->mutex);
  Handle copy(zip_open(target.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr));
  const auto failure = [&] {
    return Error(fmt::format("{} cannot be copied to {}: {}.", file().filename().string(),
                             target.string(),
                             copy ? zip_strerror(copy.get()) : "it cannot be created"));
  };
  if (!copy) throw failure();
  for (std::size_t index = 0; index < entries().size(); ++index) {
    const Change same{entries()[index].name};
    const auto found = changes.find(index);
    const auto& [name, content] = found == changes.end() ? same : found->second;
    if (name.empty()) continue;
    zip_source_t* source = content
                               ? zip_source_buffer(copy.get(), content->data(), content->size(), 0)
                               : packed_source(copy.get(), state_->libzip(), index);
    if (!source) throw failure();
    const zip_int64_t added = zip_file_add(copy.get(), name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (added < 0) {
      zip_source_free(source);
      throw failure();
    }
    zip_file_set_mtime(copy.get(), added, entries()[index].modified, 0);
  }
  if (zip_close(copy.get()) != 0) throw failure();
  std::ignore = copy.release();
}

bool is_complete_zip(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return false;
  const bool complete = find_bounds(descriptor).has_value();
  close(descriptor);
  return complete;
}

}  // namespace cattery::archive
