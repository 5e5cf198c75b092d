package cattery.servlet;

import java.util.concurrent.atomic.AtomicBoolean;

/** Begins, finds and expires a generation's sessions. Any thread may use it. */
final class Sessions {
  private static final long SWEEP_MILLIS = 5000;

  private final Application app;
  private final SessionStore store = new SessionStore();
  private final AtomicBoolean sweepDue = new AtomicBoolean();

  Sessions(Application app) {
    this.app = app;
  }

  SessionStore store() {
    return store;
  }

  /**
   * The caller must release it, and tell the listeners once it can be found through the request.
   */
  Session create() {
    int seconds = (int) Math.min(Integer.MAX_VALUE, app.settings().sessionMinutes() * 60L);
    Session session = new Session(app, store.newId(), seconds);
    store.put(session.getId(), session);
    planSweep();
    return session;
  }

  /** Null unless it is live. Otherwise it does not expire until the caller releases it. */
  Session acquire(String id) {
    Session session = store.find(id);
    if (session == null) {
      return null;
    }
    session.expireIfIdle();
    return session.acquire() ? session : null;
  }

  void stop() {
    store.all().forEach(Session::end);
  }

  private void planSweep() {
    if (sweepDue.compareAndSet(false, true)) {
      app.background().schedule(() -> app.background().execute(this::sweep), SWEEP_MILLIS);
    }
  }

  private void sweep() {
    store.all().forEach(Session::expireIfIdle);
    sweepDue.set(false);
    if (!store.isEmpty()) {
      planSweep();
    }
  }
}
