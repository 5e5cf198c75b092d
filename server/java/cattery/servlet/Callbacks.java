package cattery.servlet;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The read and the write listener of a request or of an upgraded connection. Any thread may make a
 * callback due. The one thread that attends to the carrier runs it, so no two ever overlap.
 */
final class Callbacks {
  /** A stream's side of its listener. */
  abstract static class Side {
    private final Callbacks owner;
    private final long id;
    private final boolean toWrite;
    private final Watch watch;
    private volatile boolean due = true;
    private volatile boolean awaited = true;
    private volatile boolean active = true;
    private volatile Throwable failure;

    Side(Carrier carrier, boolean toWrite) {
      owner = carrier.callbacks();
      id = carrier.id();
      this.toWrite = toWrite;
      watch = new Watch(id, toWrite, this::signal);
    }

    /** Makes the one call to the listener that is due, if any is. */
    abstract void callBack() throws IOException;

    abstract void tellError(Throwable cause, AppLog log);

    /** Once the stream can answer {@link #callBack}. */
    final void start() {
      owner.sides.add(this);
      signal();
    }

    /** False once the stream is back in blocking mode. */
    final boolean isActive() {
      return active;
    }

    /** An answer of false earns the listener a call. */
    final boolean isHostReady() {
      if (Exchange.isReady(id, toWrite)) {
        return true;
      }
      awaited = true; // First, since the host's callback can come at once.
      if (watch.isReady()) {
        signal();
      }
      return false;
    }

    /** Whether the listener waits for a call, and the host is ready for it. */
    final boolean takeTurn(boolean hasOwnData) {
      if (!awaited || !(hasOwnData || watch.isReady())) {
        return false;
      }
      awaited = false;
      return true;
    }

    final void signal() {
      due = true;
      owner.wake.run();
    }

    /** Makes this the listener that hears of {@code cause}. */
    final void blame(Throwable cause) {
      failure = cause;
    }
  }

  private final Runnable wake;
  private final List<Side> sides = new CopyOnWriteArrayList<>();
  private int turn;

  /** {@code wake} has the attending thread ask {@link #isDue}, and does not wait. */
  Callbacks(Runnable wake) {
    this.wake = wake;
  }

  static void requireFirst(Object listener, Side earlier) {
    Objects.requireNonNull(listener, "The listener is null");
    if (earlier != null && earlier.active) {
      throw new IllegalStateException("The stream already has a listener");
    }
  }

  static IllegalStateException notReady() {
    return new IllegalStateException(
        "The stream is not ready. With a listener, use it only after isReady() has returned true");
  }

  boolean isDue() {
    for (Side side : sides) {
      if (side.due) {
        return true;
      }
    }
    return false;
  }

  /** Runs one callback. Returns what it threw, or null. */
  Throwable runNext() {
    Side side = sides.get(Math.floorMod(turn++, sides.size()));
    try {
      if (side.due) {
        side.due = false;
        side.callBack();
      }
      return null;
    } catch (Throwable thrown) {
      side.blame(thrown);
      return thrown;
    }
  }

  /** Tells the listeners whose side has failed, and returns whether there were any. */
  boolean fail(AppLog log) {
    List<Side> failed = sides.stream().filter(side -> side.failure != null).toList();
    failed.forEach(side -> side.tellError(side.failure, log));
    return !failed.isEmpty();
  }

  /** Puts the streams back in blocking mode. */
  void clear() {
    sides.forEach(side -> side.active = false);
    sides.clear();
  }
}
