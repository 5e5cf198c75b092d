package cattery.servlet;

import cattery.servlet.Realm.Login;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Who makes one request. A login lasts for the request, and for its session if it has one. */
final class Caller {
  private static final String NOTE = "login";

  private final Cycle cycle;
  private final Security security;
  private volatile Login login;

  Caller(Cycle cycle) {
    this.cycle = cycle;
    security = cycle.app().security();
    Session session = session();
    if (session != null && session.note(NOTE) instanceof Login kept) {
      login = security.realm().resume(kept);
      if (login == null) {
        session.setNote(NOTE, null);
      } else {
        Exchange.nameUser(cycle.id(), name());
      }
    }
  }

  /** Null if no one has logged in, as for the next two. */
  User user() {
    Login current = login;
    return current == null ? null : current.user();
  }

  String name() {
    User user = user();
    return user == null ? null : user.name();
  }

  String authType() {
    Login current = login;
    return current == null ? null : current.type();
  }

  boolean isInRole(String role) {
    User user = user();
    ServletHolder servlet = cycle.request().dispatch().servlet(); // It may be another app's.
    return user != null && servlet.app.security().isInRole(user, servlet.getName(), role);
  }

  boolean authenticate(HttpServletResponse response) throws IOException, ServletException {
    if (login != null) {
      return true;
    }
    if (security.method() == null) {
      throw new ServletException(
          "authenticate() needs an <auth-method>. Add a <login-config> to web.xml");
    }
    if (response.isCommitted()) {
      throw new IllegalStateException("Cannot call authenticate() after the response is committed");
    }
    try {
      return authenticateBy(security.method(), response) != null;
    } catch (Realm.Outage outage) {
      response.sendError(HttpServletResponse.SC_SERVICE_UNAVAILABLE, outage.getMessage());
      return false;
    }
  }

  /** If it is null, {@code response} has the answer. */
  User authenticateBy(LoginMethod method, HttpServletResponse response)
      throws IOException, ServletException, Realm.Outage {
    User user = method.authenticate(cycle.request(), response);
    if (user != null) {
      establish(user);
    }
    return user;
  }

  void login(String name, String password) throws ServletException {
    if (login != null) {
      throw new ServletException("A user is already logged in. Call logout() first");
    }
    if (security.realm().isEmpty()) {
      throw new ServletException("login() has no users to check. " + Realm.HOW_TO_ADD_USERS);
    }
    User user;
    try {
      user = security.realm().verify(name, password);
    } catch (Realm.Outage outage) {
      throw new ServletException(outage.getMessage());
    }
    if (user == null) {
      throw new ServletException("Login failed");
    }
    establish(user);
  }

  void logout() {
    login = null;
    Session session = session();
    if (session != null) {
      session.setNote(NOTE, null);
    }
  }

  void establish(User user) {
    LoginMethod method = security.method();
    login = security.realm().login(user, method == null ? "NONE" : method.type());
    Exchange.nameUser(cycle.id(), user.name());
    if (cycle.response().body().headSent()) {
      return; // No new id can reach the client, and the old one must not gain the login.
    }
    SessionTracker tracker = cycle.request().tracker();
    boolean known = tracker.session(false) != null;
    Session session = tracker.session(method instanceof FormLogin);
    if (session != null) {
      // Where apps share a cookie, even a new session has the id that the client brought.
      if (known || tracker.isRequestedIdValid()) {
        tracker.changeId();
      }
      session.setNote(NOTE, login);
    }
  }

  private Session session() {
    return cycle.app().sessions().mayHaveAny() ? cycle.request().tracker().session(false) : null;
  }
}
