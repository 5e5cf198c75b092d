#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "server/config/config.h"

namespace cattery::deploy {

// The JVM's archive of parsed and verified classes, which shortens the next start. Another process
// writes it, so no agent is in its way and the server's stop is not delayed. Not for two threads at
// once.
class ClassArchive {
 public:
  // Before the JVM starts. `lib` holds our own jars.
  ClassArchive(std::filesystem::path folder, const config::Config& config,
               const std::filesystem::path& lib);

  // What makes the JVM use it; none if it is absent, damaged or for another JVM.
  const std::vector<std::string>& jvm_options() const { return offered_; }

  // Writes it anew if it lacks many of the classes that are loaded now, and returns whether it
  // tried. That takes some seconds. The outcome is logged.
  bool refresh();

  // What the other process does, with the arguments that follow its command's name.
  [[noreturn]] static void write(const std::vector<std::string>& arguments);
  static constexpr const char* kCommand = "write-class-archive";

 private:
  void look_at_offer();
  bool run_writer(const std::filesystem::path& draft);

  const std::filesystem::path folder_;
  std::filesystem::path libjvm_;
  std::vector<std::string> writer_options_;
  std::string key_;  // Of the JVM, its options and boot.jar. Empty if there is to be no archive.
  std::filesystem::path file_;
  std::vector<std::string> offered_;
  bool has_looked_ = false;
  std::set<std::uint32_t> marks_;  // Of the classes that were last archived.
};

}  // namespace cattery::deploy
