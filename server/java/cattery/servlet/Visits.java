package cattery.servlet;

import jakarta.servlet.ServletException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The other apps that one request has been dispatched to, and its session in each. */
final class Visits {
  private final SessionTracker home;
  private final Map<Application, Session> sessions = new HashMap<>();

  Visits(SessionTracker home) {
    this.home = home;
  }

  /** Keeps {@code app} from stopping until the request ends. */
  synchronized void begin(Application app) throws ServletException {
    if (!sessions.containsKey(app)) {
      if (!app.visitors().enter()) {
        throw new ServletException("The app at " + app.contextPath() + "/ has stopped");
      }
      sessions.put(app, null);
    }
  }

  /** It has the id of the session in the request's own app, which is the one that clients keep. */
  Session session(Application app, boolean create) {
    Session own = home.session(create);
    Session session;
    synchronized (this) {
      session = find(app, own == null ? null : own.getId());
      if (session == null && create) {
        session = app.sessions().create(own.getId());
        sessions.put(app, session);
        home.holds().add(session);
      }
    }
    if (session != null) {
      session.announce();
    }
    return session;
  }

  /**
   * The session in the request's own app has a new id. The old one must find none of the others.
   */
  void follow(String oldId, String newId) {
    for (Application app : apps()) {
      app.stepInside(
          () -> {
            Session session = find(app, oldId);
            if (session != null) {
              session.announceChangeFrom(session.changeId(newId));
            }
          });
    }
  }

  private synchronized List<Application> apps() {
    return List.copyOf(sessions.keySet());
  }

  /** The one that the request holds, or else the one with {@code id}, which may be null. */
  private synchronized Session find(Application app, String id) {
    Session session = sessions.get(app);
    if (session != null && !session.isValid()) {
      session.release();
      session = null;
    }
    if (session == null && id != null) {
      session = app.sessions().acquire(id);
      home.holds().add(session);
    }
    sessions.put(app, session);
    return session;
  }

  synchronized void end() {
    sessions.forEach(
        (app, session) -> {
          if (session != null) {
            app.inside(session::release);
          }
          app.visitors().leave();
        });
    sessions.clear();
  }
}
