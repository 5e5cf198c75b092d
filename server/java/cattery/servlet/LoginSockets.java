package cattery.servlet;

import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpSessionEvent;
import jakarta.servlet.http.HttpSessionListener;
import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCodes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Closes a logged-in user's WebSockets when the session that opened them ends. */
final class LoginSockets implements HttpSessionListener {
  private static final CloseReason ENDED =
      new CloseReason(CloseCodes.VIOLATED_POLICY, "The HTTP session has ended");

  private final Map<HttpSession, Set<WebSocket>> sockets = new HashMap<>();

  LoginSockets(Application app) {
    app.listeners().add(new Listeners.Entry(this, Source.of(this), false));
  }

  void add(HttpSession session, WebSocket socket) {
    synchronized (sockets) {
      sockets.computeIfAbsent(session, key -> new HashSet<>()).add(socket);
    }
    try {
      session.getCreationTime();
    } catch (IllegalStateException endedSinceTheHandshake) {
      socket.closeSoon(ENDED);
    }
  }

  void remove(HttpSession session, WebSocket socket) {
    synchronized (sockets) {
      sockets.computeIfPresent(
          session, (key, own) -> own.remove(socket) && own.isEmpty() ? null : own);
    }
  }

  void closeOrphans() {
    List<HttpSession> all;
    synchronized (sockets) {
      all = List.copyOf(sockets.keySet());
    }
    for (HttpSession each : all) {
      if (each instanceof Session session && hasEnded(session)) {
        closeAllOf(session);
      }
    }
  }

  private static boolean hasEnded(Session session) {
    try {
      return !session.app().sessions().has(session.getId()) && !session.isValid();
    } catch (StoreDown unknown) {
      return false;
    }
  }

  @Override
  public void sessionDestroyed(HttpSessionEvent event) {
    closeAllOf(event.getSession());
  }

  private void closeAllOf(HttpSession session) {
    synchronized (sockets) {
      sockets.getOrDefault(session, Set.of()).forEach(each -> each.closeSoon(ENDED));
    }
  }
}
