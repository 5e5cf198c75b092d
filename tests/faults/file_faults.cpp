// Preloaded into the server, it counts the changes that are made to the files of an app named
// point_N, and spoils them from the Nth on. The folder $FILE_FAULTS says how:
//
//   N.freeze  They never return, so the files stay as a kill at that point leaves them. One real
//             kill then stands for a kill at each of many points.
//   N.full    Those that need room fail with ENOSPC.
//   N.count   Gets one byte for each change, while one of the two is there.
//
// The changes of point_0 are only counted.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

enum class Needs { room, nothing };

template <typename Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

std::string path_of(int descriptor) {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), unknown);
}

// A folder that all apps share is synced for the app whose file this thread changed last.
int point_of(const std::string& path) {
  thread_local int last = -1;
  if (!path.starts_with('/')) return -1;
  if (path.ends_with("/webapps") || path.ends_with("/work/apps")) return last;
  const std::size_t at = path.find("point_");
  return at == std::string::npos ? -1 : last = std::stoi(path.substr(at + 6));
}

bool fails(const std::string& path, Needs needs) {
  const int point = point_of(path);
  if (point < 0) return false;
  const std::string sign = std::getenv("FILE_FAULTS") + ("/" + std::to_string(point));
  const bool freezes = ::access((sign + ".freeze").c_str(), F_OK) == 0;
  if (!freezes && ::access((sign + ".full").c_str(), F_OK) != 0) return false;

  const int file = ::open((sign + ".count").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  const off_t count = ::write(file, ".", 1) == 1 ? ::lseek(file, 0, SEEK_CUR) : 0;
  ::close(file);
  if (point == 0 || count < point) return false;
  if (freezes) {
    for (;;) ::pause();
  }
  errno = ENOSPC;
  return needs == Needs::room;
}

template <typename Result, typename... Arguments>
Result pass(const char* name, const std::string& path, Needs needs, Arguments... arguments) {
  return fails(path, needs) ? -1 : original<Result(Arguments...)>(name)(arguments...);
}

}  // namespace

// Under names of their own, since the C library's headers declare the real ones in several ways.
#define REPLACES(name) __asm__(#name)
int faulty_open(const char* path, int flags, mode_t mode) REPLACES(open);
FILE* faulty_fopen(const char* path, const char* mode) REPLACES(fopen64);
int faulty_mkdir(const char* path, mode_t mode) REPLACES(mkdir);
int faulty_rename(const char* from, const char* to) REPLACES(rename);
ssize_t faulty_write(int file, const void* data, size_t size) REPLACES(write);
ssize_t faulty_writev(int file, const iovec* pieces, int count) REPLACES(writev);
ssize_t faulty_sendfile(int to, int from, off_t* offset, size_t size) REPLACES(sendfile);
ssize_t faulty_copy(int from, off_t* at, int to, off_t* to_at, size_t size, unsigned flags)
    REPLACES(copy_file_range);
int faulty_fsync(int file) REPLACES(fsync);
int faulty_syncfs(int file) REPLACES(syncfs);
int faulty_remove(const char* path) REPLACES(remove);
int faulty_unlink(const char* path) REPLACES(unlink);
int faulty_unlinkat(int folder, const char* path, int flags) REPLACES(unlinkat);

int faulty_open(const char* path, int flags, mode_t mode) {
  if ((flags & O_CREAT) && fails(path, Needs::room)) return -1;
  return original<int(const char*, int, ...)>("open")(path, flags, mode);
}

FILE* faulty_fopen(const char* path, const char* mode) {
  if (*mode != 'r' && fails(path, Needs::room)) return nullptr;
  return original<decltype(faulty_fopen)>("fopen64")(path, mode);
}

int faulty_mkdir(const char* path, mode_t mode) {
  return pass<int>("mkdir", path, Needs::room, path, mode);
}

int faulty_rename(const char* from, const char* to) {
  return pass<int>("rename", to, Needs::room, from, to);
}

ssize_t faulty_write(int file, const void* data, size_t size) {
  return pass<ssize_t>("write", path_of(file), Needs::room, file, data, size);
}

ssize_t faulty_writev(int file, const iovec* pieces, int count) {
  return pass<ssize_t>("writev", path_of(file), Needs::room, file, pieces, count);
}

ssize_t faulty_sendfile(int to, int from, off_t* offset, size_t size) {
  return pass<ssize_t>("sendfile", path_of(to), Needs::room, to, from, offset, size);
}

ssize_t faulty_copy(int from, off_t* at, int to, off_t* to_at, size_t size, unsigned flags) {
  return pass<ssize_t>("copy_file_range", path_of(to), Needs::room, from, at, to, to_at, size,
                       flags);
}

int faulty_fsync(int file) { return pass<int>("fsync", path_of(file), Needs::room, file); }

int faulty_syncfs(int file) {
  // The real one would wait for whatever else the machine is writing.
  return fails(path_of(file), Needs::room) ? -1 : 0;
}

int faulty_remove(const char* path) { return pass<int>("remove", path, Needs::nothing, path); }

int faulty_unlink(const char* path) { return pass<int>("unlink", path, Needs::nothing, path); }

int faulty_unlinkat(int folder, const char* path, int flags) {
  const std::string whole = folder == AT_FDCWD ? path : path_of(folder) + "/" + path;
  return pass<int>("unlinkat", whole, Needs::nothing, folder, path, flags);
}
