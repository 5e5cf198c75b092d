package cattery.servlet;

import java.util.concurrent.atomic.AtomicBoolean;

/** Waits for one direction of an exchange to be ready, without a thread. Any thread may use it. */
final class Watch {
  private final long id;
  private final boolean toWrite;
  private final Runnable callback;
  private final AtomicBoolean armed = new AtomicBoolean();

  /** {@code callback} is bound by the rules of {@link Exchange#whenReady}. */
  Watch(long id, boolean toWrite, Runnable callback) {
    this.id = id;
    this.toWrite = toWrite;
    this.callback = callback;
  }

  /** After an answer of false the callback runs, perhaps too early. It has to ask again. */
  boolean isReady() {
    if (Exchange.isReady(id, toWrite)) {
      return true;
    }
    if (armed.compareAndSet(false, true) && !Exchange.whenReady(id, toWrite, this::fire)) {
      armed.set(false);
      return true;
    }
    return false;
  }

  private void fire() {
    armed.set(false);
    callback.run();
  }
}
