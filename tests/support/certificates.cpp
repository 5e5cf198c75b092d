#include "tests/support/certificates.h"

#include <stdexcept>

#include "tests/support/process.h"

namespace cattery::test {

void Identity::install(const std::filesystem::path& home) const {
  write_file(home / "conf/certificate.pem", read_file(certificate));
  write_file(home / "conf/key.pem", read_file(key));
}

Authority::Authority() : own_(make("/CN=Test authority", {})) {}

Identity Authority::issue(const std::string& subject) {
  return make(subject,
              {"-CA", own_.certificate, "-CAkey", own_.key, "-addext", "basicConstraints=CA:FALSE",
               "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"});
}

Identity Authority::make(const std::string& subject, std::vector<std::string> options) {
  const std::string stem = std::to_string(++count_);
  Identity made{folder_ / (stem + ".pem"), folder_ / (stem + ".key")};
  options.insert(options.begin(), {"openssl", "req", "-x509", "-noenc", "-days", "2", "-newkey",
                                   "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", subject,
                                   "-out", made.certificate, "-keyout", made.key});
  const CommandResult result = run_program(options);
  if (result.exit_code != 0) throw std::runtime_error("openssl failed: " + result.err);
  return made;
}

}  // namespace cattery::test
