#include "server/cli/process.h"

#include <langinfo.h>
#include <sys/resource.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <string>

#include "server/log/log.h"

namespace cattery::cli {
namespace {

constexpr std::string_view kAscii = "ANSI_X3.4-1968";

// Like the JVM, it takes a locale that is not installed for "C".
std::string charset_of_locale() {
  locale_t locale = ::newlocale(LC_ALL_MASK, "", nullptr);
  if (!locale) return std::string(kAscii);
  std::string charset = ::nl_langinfo_l(CODESET, locale);
  ::freelocale(locale);
  return charset;
}

}  // namespace

std::filesystem::path own_jars() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib/cattery";
}

std::size_t connections_that_fit(std::size_t wanted) {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
  return std::min<std::size_t>(wanted, files.rlim_max / 4 * 3);
}

void replace_ascii_locale() {
  if (charset_of_locale() == kAscii) ::setenv("LC_ALL", "C.UTF-8", 1);
}

void warn_of_legacy_locale() {
  if (const std::string charset = charset_of_locale(); charset != "UTF-8") {
    log::warning(
        "The locale's charset is {}, so apps cannot open files whose names are not ASCII. Set "
        "LC_ALL to a UTF-8 locale.",
        charset);
  }
}

}  // namespace cattery::cli
