package cattery.servlet;

import java.util.concurrent.TimeUnit;

/** The requests of other apps that are in a generation. The host's drain does not count them. */
final class Visitors {
  private int count;
  private boolean closed;

  /** False once the generation stops. */
  synchronized boolean enter() {
    if (!closed) {
      count++;
    }
    return !closed;
  }

  synchronized void leave() {
    count--;
    notifyAll();
  }

  /** Lets no more in, and waits for those inside. */
  synchronized void close(long millis) throws InterruptedException {
    closed = true;
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (count > 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }
}
