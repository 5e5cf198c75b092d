#include "server/cli/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace cattery::cli {
namespace {

sem_t stop_asked;
std::atomic<bool> interrupted = false;

void on_stop_signal(int signal) {
  if (signal == SIGINT && interrupted.exchange(true)) ::_exit(128 + SIGINT);
  ::sem_post(&stop_asked);
}

}  // namespace

void catch_stop_signals() {
  ::sem_init(&stop_asked, 0, 0);
  struct sigaction action{};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
    struct sigaction before{};
    ::sigaction(signal, nullptr, &before);
    const bool under_nohup = signal == SIGHUP && before.sa_handler == SIG_IGN;
    if (!under_nohup) ::sigaction(signal, &action, nullptr);
  }
}

void await_stop_signal() {
  while (::sem_wait(&stop_asked) != 0) continue;
}

}  // namespace cattery::cli
