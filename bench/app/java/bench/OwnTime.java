package bench;

import java.util.concurrent.atomic.AtomicLong;

/** The time that the app's own code takes to start, which no server can shorten. */
final class OwnTime {
  private static final AtomicLong TOTAL = new AtomicLong();

  private OwnTime() {}

  static void addSince(long nanoTime) {
    TOTAL.addAndGet(System.nanoTime() - nanoTime);
  }

  static long nanoseconds() {
    return TOTAL.get();
  }
}
