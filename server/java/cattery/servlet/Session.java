package cattery.servlet;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpSessionBindingEvent;
import jakarta.servlet.http.HttpSessionBindingListener;
import java.io.Serializable;
import java.util.Collections;
import java.util.Enumeration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A session. Its state has a lock of its own, since apps synchronise on the session itself. */
public final class Session implements HttpSession {
  private enum State {
    LIVE,
    ENDING,
    ENDED
  }

  /** How the names of notes start. They move as attributes do, but the app never sees them. */
  private static final String NOTE = "cattery.note.";

  private final Application app;
  private final Sessions sessions;
  private final Attributes attributes;
  private final Object lock = new Object();
  private final AtomicBoolean announced = new AtomicBoolean();
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile long created = System.currentTimeMillis();
  private volatile State state = State.LIVE;
  private volatile String id;
  private volatile int maxIdleSeconds;
  private volatile boolean joined;
  private volatile long previousAccess = created;
  private long latestAccess = created;
  private long idleSinceNanos;
  private int users = 1;

  /** Null unless it is in the ledger, which then has the say on its id, its times and its end. */
  private volatile SessionLink link;

  /** A new one, in use by the caller. */
  Session(Application app, String id, int maxIdleSeconds) {
    this.app = app;
    this.id = id;
    this.maxIdleSeconds = maxIdleSeconds;
    sessions = app.sessions();
    attributes =
        new Attributes(
            (change, name, value) -> {
              if (isVisible(name)) {
                app.listeners().attributeChanged(this, change, name, value);
              }
            });
  }

  /** A copy of one in the ledger. It is blank, and not in the store, until it catches up. */
  Session(Application app, long key) {
    this(app, "", 0);
    users = 0;
    joined = true;
    announced.set(true);
    link = new SessionLink(app, this, key, true);
  }

  /** Tells the listeners of its creation, the first time. */
  void announce() {
    if (!announced.getAndSet(true)) {
      app.stepInside(() -> app.listeners().sessionCreated(this));
    }
  }

  void announceChangeFrom(String oldId) {
    app.stepInside(() -> app.listeners().sessionIdChanged(this, oldId));
  }

  Application app() {
    return app;
  }

  Attributes attributes() {
    return attributes;
  }

  Object note(String name) {
    withLink(SessionLink::refresh);
    return attributes.get(NOTE + name);
  }

  /** Null removes. Returns the old value. */
  Object setNote(String name, Object value) {
    return swap(NOTE + name, value);
  }

  private static boolean isVisible(String name) {
    return name != null && !name.startsWith(NOTE);
  }

  /** It stays valid while the listeners hear of its end. */
  boolean isValid() {
    SessionLink shared = link;
    if (shared != null && Ledger.standing(sessions.seat(), shared.key()) == Ledger.GONE) {
      drop(shared);
    }
    return state != State.ENDED;
  }

  int users() {
    synchronized (lock) {
      return users;
    }
  }

  boolean acquire() {
    SessionLink shared = link;
    long accessed = shared == null ? 0 : Ledger.enter(sessions.seat(), shared.key());
    boolean relinked;
    synchronized (lock) {
      relinked = link != shared;
      if (!relinked) {
        if (state != State.LIVE || accessed < 0) {
          return false;
        }
        users++;
        joined = true;
        previousAccess = shared == null ? latestAccess : accessed;
        latestAccess = System.currentTimeMillis();
      }
    }
    if (relinked) {
      return acquire();
    }
    if (shared != null) {
      try {
        shared.catchUp();
      } catch (StoreDown down) {
        release();
        throw down;
      }
    }
    return true;
  }

  void release() {
    SessionLink shared;
    synchronized (lock) {
      users--;
      idleSinceNanos = System.nanoTime();
      shared = link;
    }
    if (shared != null) {
      shared.exit();
    }
  }

  /** Returns the old id. */
  String changeId(String next) {
    requireCurrent();
    String old;
    synchronized (lock) {
      if (state == State.ENDED) {
        throw invalidated();
      }
      old = id;
      if (link != null) {
        storing(() -> Ledger.setId(sessions.seat(), link.key(), next));
      }
      setId(next);
    }
    if (sessions.areShared()) {
      requireValid(); // Another server may have ended it, or have given it another id.
    }
    return old;
  }

  private void setId(String next) {
    String old = id;
    if (!next.equals(old)) {
      id = next;
      sessions.store().put(next, this);
      sessions.store().remove(old, this);
    }
  }

  void expireIfIdle() {
    SessionLink shared = link;
    if (shared != null) {
      boolean expired = Ledger.hasExpired(sessions.seat(), shared.key());
      if (!isValid() || !expired) {
        return;
      }
      shared.catchUp();
    }
    synchronized (lock) {
      long limit = TimeUnit.SECONDS.toNanos(maxIdleSeconds);
      if (link == null && (users > 0 || limit <= 0 || System.nanoTime() - idleSinceNanos < limit)
          || !beginEnding(true)) {
        return;
      }
    }
    finishEnding();
  }

  void end() {
    if (beginEnding(false)) {
      finishEnding();
    }
  }

  private boolean beginEnding(boolean expiring) {
    synchronized (lock) {
      if (state != State.LIVE
          || link != null && !Ledger.end(sessions.seat(), link.key(), expiring)) {
        return false;
      }
      state = State.ENDING;
      unlink();
      return true;
    }
  }

  private void finishEnding() {
    app.listeners().sessionDestroyed(this);
    synchronized (lock) {
      state = State.ENDED;
      sessions.store().remove(id, this);
    }
    attributes.names().asIterator().forEachRemaining(name -> bind(name, null));
  }

  /** Empty if it is in the ledger or has ended. */
  OptionalLong ownIdleMillis() {
    synchronized (lock) {
      if (link != null || state != State.LIVE) {
        return OptionalLong.empty();
      }
      return OptionalLong.of(users > 0 ? 0 : (System.nanoTime() - idleSinceNanos) / 1_000_000);
    }
  }

  /** Lists it in the ledger, unless it is there or has ended. */
  void link() {
    synchronized (lock) {
      OptionalLong idleMillis = ownIdleMillis();
      if (idleMillis.isEmpty()) {
        return;
      }
      long idleSince = System.currentTimeMillis() - idleMillis.getAsLong();
      synchronized (sessions.linked()) {
        long key =
            Ledger.add(
                sessions.seat(), id, created, latestAccess, idleSince, maxIdleSeconds, users);
        if (key != 0) {
          link = new SessionLink(app, this, key, false);
          sessions.linked().put(key, this);
        }
      }
    }
  }

  /** Gives a new one to the other servers. If that fails, it has never been. */
  void share() {
    link();
    withLink(
        shared -> {
          try {
            Ledger.merge(sessions.seat(), shared.key(), SessionCodec.NOTHING);
          } catch (StoreDown down) {
            Ledger.end(sessions.seat(), shared.key(), false);
            drop(shared);
            throw down;
          }
        });
  }

  /** Runs what changes it in the store, and counts a refusal. */
  void storing(Runnable change) {
    try {
      change.run();
    } catch (StoreDown down) {
      refusals.incrementAndGet();
      throw down;
    }
  }

  int refusals() {
    return refusals.get();
  }

  /**
   * Gives its changes to the other servers, if there are any. It also fails if the store has
   * refused a change since the caller took it: another request's save may have carried the caller's
   * changes, and an app may have caught the exception.
   */
  void save(int refusalsWhenTaken) {
    withLink(SessionLink::save);
    if (refusals() != refusalsWhenTaken) {
      throw new StoreDown();
    }
  }

  boolean isLinkedBy(SessionLink shared) {
    return link == shared;
  }

  void catchUp() {
    withLink(SessionLink::catchUp);
  }

  void lend() {
    withLink(SessionLink::lend);
  }

  /** Leaves it to the ledger, as this generation stops. */
  void handOver() {
    expireIfIdle();
    link();
    withLink(
        shared -> {
          shared.handOver();
          drop(shared);
        });
  }

  private void withLink(Consumer<SessionLink> action) {
    SessionLink shared = link;
    if (shared != null) {
      action.accept(shared);
    }
  }

  /** Takes in the ledger's news, and returns the part on attributes; null if there is none. */
  Unpacker pull(SessionLink shared) {
    synchronized (lock) {
      byte[] packed = link == shared ? Ledger.pull(sessions.seat(), shared.key()) : null;
      if (packed == null) {
        return null;
      }
      Unpacker news = new Unpacker(packed);
      setId(news.nextText());
      created = news.nextLong();
      maxIdleSeconds = news.nextInt();
      long accessed = news.nextLong();
      if (users == 0) {
        previousAccess = accessed;
      }
      return news;
    }
  }

  /**
   * Makes it an ordinary session again if no other generation is left. Only while it is in use,
   * since the release then restarts its idle time.
   */
  boolean takeOver(SessionLink shared) {
    synchronized (lock) {
      if (link != shared || users == 0 || !Ledger.takeOver(sessions.seat(), shared.key())) {
        return false;
      }
      unlink();
      return true;
    }
  }

  /** Gives up this copy. The session's end is told elsewhere, but not to what never left here. */
  private void drop(SessionLink shared) {
    synchronized (lock) {
      if (link != shared) {
        return;
      }
      state = State.ENDED;
      unlink();
      sessions.store().remove(id, this);
    }
    for (String name : Collections.list(attributes.names())) {
      if (shared.hasMoved(name)) {
        attributes.swap(name, null);
      } else {
        bind(name, null);
      }
    }
  }

  private void unlink() {
    if (link != null) {
      sessions.linked().remove(link.key());
      link = null;
    }
  }

  private void bind(String name, Object value) {
    if (value instanceof HttpSessionBindingListener bound && value != attributes.get(name)) {
      HttpSessionBindingEvent event = new HttpSessionBindingEvent(this, name, value);
      app.log().attempt(bound, "valueBound", () -> bound.valueBound(event));
    }
    Object old = swap(name, value);
    if (old instanceof HttpSessionBindingListener unbound && old != value) {
      HttpSessionBindingEvent event = new HttpSessionBindingEvent(this, name, old);
      app.log().attempt(unbound, "valueUnbound", () -> unbound.valueUnbound(event));
    }
    attributes.report(name, old, value);
  }

  private Object swap(String name, Object value) {
    Object old = attributes.swap(name, value);
    SessionLink shared = link;
    if (shared != null) {
      shared.noteWrite(name, old != value);
    }
    return old;
  }

  private void requireValid() {
    if (!isValid()) {
      throw invalidated();
    }
  }

  private void requireCurrent() {
    requireValid();
    withLink(SessionLink::refresh);
  }

  private static IllegalStateException invalidated() {
    return new IllegalStateException("The session has been invalidated");
  }

  @Override
  public Object getAttribute(String name) {
    requireCurrent();
    return isVisible(name) ? attributes.get(name) : null;
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    requireCurrent();
    return Collections.enumeration(
        Collections.list(attributes.names()).stream().filter(Session::isVisible).toList());
  }

  @Override
  public void setAttribute(String name, Object value) {
    requireCurrent();
    if (!isVisible(name)) {
      throw new IllegalArgumentException(
          "A session attribute needs a name that does not start with " + NOTE);
    }
    if (value != null && !(value instanceof Serializable) && app.settings().distributable()) {
      throw new IllegalArgumentException(
          "The app is <distributable>, so the session attribute " + name + " must be Serializable");
    }
    bind(name, value);
  }

  @Override
  public void removeAttribute(String name) {
    requireCurrent();
    if (isVisible(name)) {
      bind(name, null);
    }
  }

  @Override
  public void invalidate() {
    requireCurrent();
    storing(this::end);
  }

  @Override
  public String getId() {
    return id;
  }

  @Override
  public long getCreationTime() {
    requireValid();
    return created;
  }

  @Override
  public long getLastAccessedTime() {
    requireValid();
    return previousAccess;
  }

  @Override
  public boolean isNew() {
    requireValid();
    return !joined;
  }

  @Override
  public int getMaxInactiveInterval() {
    return maxIdleSeconds;
  }

  @Override
  public void setMaxInactiveInterval(int seconds) {
    synchronized (lock) {
      if (link != null) {
        storing(() -> Ledger.setMaxIdle(sessions.seat(), link.key(), seconds));
      }
      maxIdleSeconds = seconds;
    }
  }

  @Override
  public ServletContext getServletContext() {
    return app.context();
  }

  @Override
  public Accessor getAccessor() {
    String linkedId = id;
    return action -> {
      Session session = sessions.acquire(linkedId);
      if (session == null) {
        throw new IllegalStateException("The session has ended or has changed its id");
      }
      try {
        int refusals = session.refusals();
        action.accept(session);
        session.save(refusals);
      } finally {
        session.release();
      }
    };
  }
}
