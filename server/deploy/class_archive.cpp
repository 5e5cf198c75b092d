#include "server/deploy/class_archive.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <iterator>

#include "loaders/archive/checksum.h"
#include "server/bridge/census.h"
#include "server/bridge/host.h"
#include "server/bridge/running_jdk.h"
#include "server/core/find_libjvm.h"
#include "server/deploy/files.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

constexpr const char* kWriterLog = "writer.log";
constexpr unsigned kLongestWriteSeconds = 600;
constexpr std::uint64_t kRoomForWriter = 512 << 20;

bool starts_with_any(std::string_view option, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return option.starts_with(start); });
}

// The user shares classes in a way of their own, or has changed the JDK so that none can be.
bool excludes_archive(std::string_view option) {
  return starts_with_any(
      option, {"-Xshare:o", "-Xshare:dump", "-XX:SharedArchiveFile=", "-XX:ArchiveClassesAtExit=",
               "-XX:+AutoCreateSharedArchive", "-XX:+RecordDynamicDumpInfo", "-XX:AOT",
               "--patch-module", "--limit-modules", "--upgrade-module-path"});
}

// The writer gets no others, since even a system property can start code or open a port.
bool shapes_archive(std::string_view option) {
  return starts_with_any(option, {"-Xmx", "-XX:MaxHeapSize=", "-XX:MaxRAM",
                                  "-XX:ObjectAlignmentInBytes=", "--enable-preview",
                                  "--add-modules=", "--module-path=", "-Xbootclasspath/a:"}) ||
         (starts_with_any(option, {"-XX:+", "-XX:-"}) &&
          (starts_with_any(option.substr(5),
                           {"UseCompressed", "UseCompact", "CompactStrings", "Unlock"}) ||
           (option.substr(5).starts_with("Use") && option.ends_with("GC"))));
}

std::string version_of_file(const fs::path& file) {
  std::error_code absent;
  return fmt::format("{} {} {}", file.string(), fs::file_size(file, absent),
                     fs::last_write_time(file, absent).time_since_epoch().count());
}

// Its name holds its checksum, since the JVM may crash on a damaged one.
std::string archive_name(const std::string& key, const fs::path& content) {
  return fmt::format("{}-{:08x}.jsa", key, archive::checksum_of_file(content).value_or(0));
}

std::size_t count_files_left(const bridge::Census& census) {
  std::size_t count = 0;
  for (const bridge::Census::Loader& loader : census.loaders) {
    count += std::ranges::count_if(loader.locations,
                                   [](const fs::path& each) { return fs::exists(each); });
  }
  return count;
}

// In a container, a second JVM that passes the limit may get the server killed too.
bool has_room_for_writer() {
  std::uint64_t limit = 0;
  std::uint64_t used = 0;
  if (!(std::ifstream("/sys/fs/cgroup/memory.max") >> limit)) return true;
  std::string counter;
  std::ifstream("/sys/fs/cgroup/memory.stat") >> counter >> used;  // The first is "anon".
  return limit > used + kRoomForWriter;
}

}  // namespace

ClassArchive::ClassArchive(fs::path folder, const config::Config& config, const fs::path& lib)
    : folder_(std::move(folder)), libjvm_(core::find_libjvm(config.core.java_home)) {
  config::Config writer = config;
  writer.core = {.java_home = {}, .options = bridge::requested_options(config.core), .agents = {}};
  if (!config.core.archive_after || std::ranges::any_of(writer.core.options, excludes_archive))
    return;
  // The JVM takes a colon in its path for a list.
  if (folder_.native().find(':') != std::string::npos) return;
  std::erase_if(writer.core.options, std::not_fn(shapes_archive));
  writer_options_ = bridge::Host::jvm_options(writer, lib);
  key_ = fmt::format("{:08x}", archive::checksum(fmt::format("{} {} {}", version_of_file(libjvm_),
                                                             version_of_file(lib / "boot.jar"),
                                                             fmt::join(writer.core.options, " "))));

  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(folder_, absent)) {
    const std::string name = file.filename();
    if (!name.starts_with(key_) || !name.ends_with(".jsa") || name != archive_name(key_, file))
      continue;
    file_ = file;
    offered_ = {"-XX:SharedArchiveFile=" + file.string(), "-Xlog:cds*=off"};
  }
}

// The JVM passes over an archive that does not suit it, and says nothing.
void ClassArchive::look_at_offer() {
  if (std::exchange(has_looked_, true) || file_.empty()) return;
  if (read_text("/proc/self/maps").value_or("").find(file_.filename()) == std::string::npos) return;
  std::ifstream marks(fs::path(file_).replace_extension("marks"));
  marks_.insert(std::istream_iterator<std::uint32_t>(marks), {});
}

bool ClassArchive::refresh() {
  constexpr std::size_t kFewClasses = 50;
  if (key_.empty()) return false;
  look_at_offer();
  bridge::Census census = bridge::take_census();
  const auto is_missing = [&](std::uint32_t mark) { return !marks_.contains(mark); };
  const std::size_t missing = std::ranges::count_if(census.marks, is_missing);
  if (missing < kFewClasses + census.marks.size() / 50) return false;
  // Even after a failure, which would only repeat itself.
  census.marks.swap(marks_);

  try {
    fs::create_directories(folder_);
    replace_with_text(folder_ / "census.json", bridge::to_text(census));
    const fs::path draft = folder_ / "draft";
    const std::size_t files = count_files_left(census);
    const bool has_succeeded = run_writer(draft);
    if (count_files_left(census) < files) {
      marks_ = std::move(census.marks);  // The deploy that took them brings another round.
      return true;
    }
    if (!has_succeeded)
      throw std::runtime_error(fmt::format("See {}.", (folder_ / kWriterLog).string()));
    file_ = folder_ / archive_name(key_, draft);
    fs::rename(draft, file_);
    for (const fs::path& old : fs::directory_iterator(folder_)) {
      if (old != file_) discard_tree(old);
    }
    replace_with_text(fs::path(file_).replace_extension("marks"),
                      fmt::format("{}\n", fmt::join(marks_, "\n")));
    log::info("The class archive is ready for the next start: {} classes, {} MB.", marks_.size(),
              (fs::file_size(file_) >> 20) + 1);
  } catch (const std::runtime_error& error) {
    log::warning("The class archive could not be written, so the next start is no quicker. {}",
                 error.what());
  }
  return true;
}

bool ClassArchive::run_writer(const fs::path& draft) {
  if (!has_room_for_writer()) {
    throw std::runtime_error(fmt::format(
        "That takes up to {} MB, which the memory limit does not leave.", kRoomForWriter >> 20));
  }
  discard_tree(draft);
  const fs::path output = folder_ / kWriterLog;
  std::vector<std::string> words{"cattery",
                                 kCommand,
                                 std::to_string(::getpid()),
                                 folder_ / "census.json",
                                 libjvm_,
                                 "-XX:ArchiveClassesAtExit=" + draft.string(),
                                 "-XX:ErrorFile=" + (folder_ / "crash.log").string(),
                                 "-XX:-CreateCoredumpOnCrash",
                                 "-XX:-UsePerfData",
                                 "-XX:TieredStopAtLevel=1",
                                 "-Xms8m"};
  words.insert(words.end(), writer_options_.begin(), writer_options_.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
  ::posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  pid_t writer = 0;
  const int error =
      ::posix_spawn(&writer, "/proc/self/exe", &files, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "Its writer did not start");
  int status = 0;
  while (::waitpid(writer, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0 && fs::exists(draft);
}

void ClassArchive::write(const std::vector<std::string>& arguments) {
  constexpr int kNiceness = 19;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (arguments.at(0) != std::to_string(::getppid())) std::_Exit(1);
  ::alarm(kLongestWriteSeconds);
  ::setpriority(PRIO_PROCESS, 0, kNiceness);
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // If memory runs out, it goes first.
  ::unsetenv("JAVA_TOOL_OPTIONS");
  ::unsetenv("_JAVA_OPTIONS");
  const std::string& libjvm = arguments.at(2);
  bridge::replay_census(read_text(arguments[1]).value(), libjvm,
                        {arguments.begin() + 3, arguments.end()});
}

}  // namespace cattery::deploy
