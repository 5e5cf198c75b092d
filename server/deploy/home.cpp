#include "server/deploy/home.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "server/deploy/files.h"

namespace cattery::deploy {
namespace {

constexpr std::string_view kWorkFormat = "1";

void create_home_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, fmt::format("{} cannot be created", folder.string()));
}

void check_work_format(const fs::path& file) {
  const std::optional<std::string> text = read_text(file);
  if (!text) return replace_with_text(file, fmt::format("{}\n", kWorkFormat));
  const std::string format = boost::trim_copy(*text);
  if (format == kWorkFormat) return;
  throw std::runtime_error(fmt::format(
      "{} names format \"{}\", and this release of Cattery reads format {}. Run the release that "
      "wrote it, or move work/ away to start without its kept releases and sessions.",
      file.string(), format, kWorkFormat));
}

}  // namespace

http::OpenFile claim(const Home& home) {
  for (const char* folder : {"work", "webapps", "conf", "lib", "logs"}) {
    create_home_folder(home.root / folder);
  }
  http::OpenFile lock(::open((home.work() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw std::system_error(errno, std::generic_category(),
                              fmt::format("{} cannot be written", home.work().string()));
    }
    throw std::runtime_error(fmt::format(
        "Another server is running in {}. Stop it, or give this one a home of its own with --home.",
        home.root.string()));
  }
  check_work_format(home.work() / "format");
  discard_tree(home.generations());
  discard_tree(home.uploads());
  for (const fs::path& folder : {home.kept(), home.generations(), home.uploads()}) {
    create_home_folder(folder);
  }
  discard_litter(home.webapps());
  discard_litter(home.work());
  for (const auto& app : fs::directory_iterator(home.kept())) discard_litter(app);
  return lock;
}

}  // namespace cattery::deploy
