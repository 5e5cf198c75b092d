package cattery.servlet;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpSessionBindingEvent;
import jakarta.servlet.http.HttpSessionBindingListener;
import java.io.Serializable;
import java.util.Enumeration;
import java.util.concurrent.TimeUnit;

/** A session. Its state has a lock of its own, since apps synchronise on the session itself. */
public final class Session implements HttpSession {
  private enum State {
    LIVE,
    ENDING,
    ENDED
  }

  private final Application app;
  private final Attributes attributes;
  private final Object lock = new Object();
  private final long created = System.currentTimeMillis();
  private volatile State state = State.LIVE;
  private volatile String id;
  private volatile int maxIdleSeconds;
  private volatile boolean joined;
  private volatile long previousAccess = created;
  private long latestAccess = created;
  private long idleSinceNanos;
  private int users = 1;

  Session(Application app, String id, int maxIdleSeconds) {
    this.app = app;
    this.id = id;
    this.maxIdleSeconds = maxIdleSeconds;
    attributes =
        new Attributes(
            (change, name, value) -> app.listeners().attributeChanged(this, change, name, value));
  }

  /** It stays valid while the listeners hear of its end. */
  boolean isValid() {
    return state != State.ENDED;
  }

  boolean acquire() {
    synchronized (lock) {
      if (state != State.LIVE) {
        return false;
      }
      users++;
      joined = true;
      previousAccess = latestAccess;
      latestAccess = System.currentTimeMillis();
      return true;
    }
  }

  void release() {
    synchronized (lock) {
      users--;
      idleSinceNanos = System.nanoTime();
    }
  }

  /** Returns the old id. */
  String changeId() {
    SessionStore store = app.sessions().store();
    synchronized (lock) {
      requireValid();
      String old = id;
      id = store.newId();
      store.put(id, this);
      store.remove(old);
      return old;
    }
  }

  void expireIfIdle() {
    synchronized (lock) {
      long limit = TimeUnit.SECONDS.toNanos(maxIdleSeconds);
      if (users > 0 || limit <= 0 || System.nanoTime() - idleSinceNanos < limit || !beginEnding()) {
        return;
      }
    }
    finishEnding();
  }

  void end() {
    if (beginEnding()) {
      finishEnding();
    }
  }

  private boolean beginEnding() {
    synchronized (lock) {
      if (state != State.LIVE) {
        return false;
      }
      state = State.ENDING;
      return true;
    }
  }

  private void finishEnding() {
    app.listeners().sessionDestroyed(this);
    synchronized (lock) {
      state = State.ENDED;
      app.sessions().store().remove(id);
    }
    attributes.names().asIterator().forEachRemaining(name -> bind(name, null));
  }

  private void bind(String name, Object value) {
    if (value instanceof HttpSessionBindingListener bound && value != attributes.get(name)) {
      HttpSessionBindingEvent event = new HttpSessionBindingEvent(this, name, value);
      app.log().attempt(bound, "valueBound", () -> bound.valueBound(event));
    }
    Object old = attributes.swap(name, value);
    if (old instanceof HttpSessionBindingListener unbound && old != value) {
      HttpSessionBindingEvent event = new HttpSessionBindingEvent(this, name, old);
      app.log().attempt(unbound, "valueUnbound", () -> unbound.valueUnbound(event));
    }
    attributes.report(name, old, value);
  }

  private void requireValid() {
    if (!isValid()) {
      throw new IllegalStateException("The session has been invalidated");
    }
  }

  @Override
  public Object getAttribute(String name) {
    requireValid();
    return name == null ? null : attributes.get(name);
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    requireValid();
    return attributes.names();
  }

  @Override
  public void setAttribute(String name, Object value) {
    requireValid();
    if (name == null) {
      throw new IllegalArgumentException("A session attribute needs a name");
    }
    if (value != null && !(value instanceof Serializable) && app.settings().distributable()) {
      throw new IllegalArgumentException(
          "The app is <distributable>, so the session attribute " + name + " must be Serializable");
    }
    bind(name, value);
  }

  @Override
  public void removeAttribute(String name) {
    requireValid();
    if (name != null) {
      bind(name, null);
    }
  }

  @Override
  public void invalidate() {
    requireValid();
    end();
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
    maxIdleSeconds = seconds;
  }

  @Override
  public ServletContext getServletContext() {
    return app.context();
  }

  @Override
  public Accessor getAccessor() {
    String linkedId = id;
    return action -> {
      Session session = app.sessions().acquire(linkedId);
      if (session == null) {
        throw new IllegalStateException("The session has ended or has changed its id");
      }
      try {
        action.accept(session);
      } finally {
        session.release();
      }
    };
  }
}
