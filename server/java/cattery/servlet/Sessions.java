package cattery.servlet;

import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Begins, finds, expires and hands on a generation's sessions. Any thread may use it. */
final class Sessions {
  private static final long SWEEP_MILLIS = 5000;

  private final Application app;
  private final long seat;
  private final boolean shared;
  private final SessionStore store = new SessionStore();
  private final AtomicLong sweepPlannedAt = new AtomicLong();
  private final AtomicBoolean hasBeenFull = new AtomicBoolean();

  /** Those in the ledger, by key. Its monitor is held from a key's making until it is in here. */
  private final Map<Long, Session> linked = new ConcurrentHashMap<>();

  /** Whether an id that the store lacks may be an earlier generation's. */
  private volatile boolean inheriting;

  Sessions(Application app, long seat, boolean shared) {
    this.app = app;
    this.seat = seat;
    this.shared = shared;
    inheriting = shared;
  }

  /** Whether other servers have them too. Each is then in the ledger all its life. */
  boolean areShared() {
    return shared;
  }

  long seat() {
    return seat;
  }

  SessionStore store() {
    return store;
  }

  Map<Long, Session> linked() {
    return linked;
  }

  boolean mayHaveAny() {
    return inheriting || !store.isEmpty();
  }

  /**
   * A new session, unless another request was quicker with the id. The caller must release it, and
   * announce it once it can be found through the request.
   */
  Session create(String id) {
    requireRoom();
    int seconds = (int) Math.min(Integer.MAX_VALUE, app.settings().sessionMinutes() * 60L);
    Session session = new Session(app, id, seconds);
    for (Session other; (other = store.putIfAbsent(id, session)) != null; store.remove(id, other)) {
      if (acquire(other, id) != null) {
        return other;
      }
    }
    planSweep();
    if (shared) {
      session.share();
    }
    return session;
  }

  private void requireRoom() {
    int limit = app.settings().limits().sessions();
    if (store.all().size() < limit) {
      return;
    }
    planSweep();
    if (!hasBeenFull.getAndSet(true)) {
      app.log().warn("It has " + limit + " sessions, and refuses more. See limits.sessions.");
    }
    throw new BadRequest(
        HttpServletResponse.SC_SERVICE_UNAVAILABLE, "The app has too many sessions. Try later");
  }

  /** How many of those that are not in the ledger have been idle for each number of minutes. */
  Map<String, Integer> byIdleMinutes() {
    Map<String, Integer> counts = new HashMap<>();
    for (Session session : store.all()) {
      session
          .ownIdleMillis()
          .ifPresent(idle -> counts.merge(Long.toString(idle / 60_000), 1, Integer::sum));
    }
    return counts;
  }

  /** Whether it has such a session. That does not count as an access. */
  boolean has(String id) {
    return !shared && store.find(id) != null || inheriting && Ledger.find(seat, id) != 0;
  }

  /** Null unless it is live. Otherwise it does not expire until the caller releases it. */
  Session acquire(String id) {
    boolean mayInherit = inheriting;
    Session session = store.find(id);
    if (session == null && mayInherit) {
      long key = Ledger.find(seat, id);
      Session inherited = key == 0 ? null : acquire(copyOf(key), id);
      if (inherited != null) {
        return inherited;
      }
      session = store.find(id); // Another request may just have taken it out of the ledger.
    }
    return session == null ? null : acquire(session, id);
  }

  private static Session acquire(Session session, String id) {
    session.expireIfIdle();
    if (!session.acquire()) {
      session.isValid(); // This drops a copy of one that has ended elsewhere.
      return null;
    }
    if (session.getId().equals(id)) {
      return session;
    }
    session.release(); // Another generation has changed its id.
    return null;
  }

  /** The host's call, before the first request, if there are sessions from earlier. */
  void inherit() {
    inheriting = true;
    planSweep();
  }

  /** The host's call when a later generation looks for a session. */
  void offer(String id) {
    Session session = store.find(id);
    if (session != null) {
      session.link();
    }
  }

  /** The host's call when another generation is about to use a session. */
  void lend(long key) {
    Session session;
    synchronized (linked) {
      session = linked.get(key);
    }
    if (session != null) {
      app.inside(session::lend);
    }
  }

  void stop() {
    if (Ledger.isDiscarding(seat)) {
      forEachDue(true, Session::catchUp);
      store.all().forEach(Session::end);
    } else {
      // A request that was cut off may still create one, or change an id under the iterator.
      for (int pass = 0; pass < 2; pass++) {
        store.all().forEach(Session::handOver);
      }
    }
    Ledger.leave(seat);
  }

  private Session copyOf(long key) {
    synchronized (linked) {
      return linked.computeIfAbsent(key, absent -> new Session(app, key));
    }
  }

  private void forEachDue(boolean all, Consumer<Session> action) {
    for (Unpacker keys = new Unpacker(Ledger.due(seat, all)); keys.hasMore(); ) {
      action.accept(copyOf(keys.nextLong()));
    }
  }

  private void planSweep() {
    long planned = sweepPlannedAt.get();
    long now = System.currentTimeMillis();
    // A plan can get lost while memory is short.
    if (now - planned > 12 * SWEEP_MILLIS && sweepPlannedAt.compareAndSet(planned, now)) {
      app.background().schedule(() -> app.background().execute(this::sweep), SWEEP_MILLIS);
    }
  }

  private void sweep() {
    try {
      store.all().forEach(Session::expireIfIdle);
      if (inheriting) {
        forEachDue(false, Session::expireIfIdle);
        inheriting = Ledger.hasLegacy(seat);
      }
      if (shared) {
        app.webSockets().closeOrphans();
      }
    } finally {
      sweepPlannedAt.set(0);
      if (mayHaveAny()) {
        planSweep();
      }
    }
  }
}
