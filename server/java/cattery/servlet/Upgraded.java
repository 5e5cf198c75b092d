package cattery.servlet;

import java.io.IOException;

/**
 * A connection that has left HTTP. One thread at a time attends to it, and none while nothing is
 * due. It keeps its generation from draining until it is released.
 */
abstract class Upgraded {
  /** Then a busy connection queues behind the others. */
  private static final int STEPS_IN_A_TURN = 64;

  private static final byte[] NOTHING = {};

  final Application app;
  final long id;
  private final Object lock = new Object();
  private boolean attended = true;
  private boolean woken;
  private boolean released;

  Upgraded(Application app, long id) {
    this.app = app;
    this.id = id;
  }

  /** The app's first sight of the connection. */
  abstract void open();

  /** Does one thing that is due. Returns false if nothing was. */
  abstract boolean step();

  /** Starts to close it, without waiting or entering the app. It may come before open(). */
  abstract void retire(boolean replaced);

  /** In place of all the others, if the request's response was no 101 after all. */
  void cancel() {}

  /** On the request's thread, once the request has ended. */
  final void start() {
    app.background().upgrades().add(this);
    attend(true);
  }

  /** Has step() called. Any thread may call it, the host's too. */
  final void wake() {
    synchronized (lock) {
      woken = true;
      if (attended) {
        return;
      }
      attended = true;
    }
    app.background().execute(() -> attend(false));
  }

  /** Closes the connection behind what has been sent. Never waits. */
  final void hangUp() {
    try {
      Exchange.send(id, null, NOTHING, 0, 0, true, false);
    } catch (IOException closedAlready) {
      // That is what was wanted.
    }
  }

  /** From step(), as its last. */
  final void release() {
    released = true;
    app.background().upgrades().remove(this);
    Exchange.release(id);
  }

  private void attend(boolean first) {
    try {
      if (first) {
        open();
      }
      for (int steps = 0; steps < STEPS_IN_A_TURN; steps++) {
        if (released || (!step() && rests())) {
          return;
        }
      }
      app.background().execute(() -> attend(false));
    } catch (RuntimeException | Error unrecovered) {
      app.log().error("An upgraded connection was cut", unrecovered);
      Exchange.abort(id);
      release();
    }
  }

  private boolean rests() {
    synchronized (lock) {
      attended = woken;
      woken = false;
      return !attended;
    }
  }
}
