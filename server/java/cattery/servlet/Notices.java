package cattery.servlet;

import java.util.concurrent.TimeUnit;

/** Logs faults that any client can provoke, each at most once a minute. */
final class Notices {
  private final Recent<String, Long> told = new Recent<>(1000);
  private final AppLog log;

  Notices(AppLog log) {
    this.log = log;
  }

  synchronized void error(String message) {
    Long last = told.get(message);
    if (last == null || System.nanoTime() - last > TimeUnit.MINUTES.toNanos(1)) {
      told.put(message, System.nanoTime());
      log.error(message, null);
    }
  }
}
