package cattery.servlet;

import java.security.SecureRandom;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where a generation's live sessions are, by id. Any thread may use it. */
final class SessionStore {
  private static final int ID_BYTES = 16;

  private final Map<String, Session> sessions = new ConcurrentHashMap<>();

  /** Not static: its provider can be one that the app installed. */
  private SecureRandom random;

  boolean isEmpty() {
    return sessions.isEmpty();
  }

  Session find(String id) {
    return sessions.get(id);
  }

  /** A live view. */
  Collection<Session> all() {
    return sessions.values();
  }

  void put(String id, Session session) {
    sessions.put(id, session);
  }

  /** Returns the one that has the id already, or null. */
  Session putIfAbsent(String id, Session session) {
    return sessions.putIfAbsent(id, session);
  }

  void remove(String id, Session session) {
    sessions.remove(id, session);
  }

  synchronized String newId() {
    if (random == null) {
      random = new SecureRandom();
    }
    byte[] id = new byte[ID_BYTES];
    random.nextBytes(id);
    return HexFormat.of().withUpperCase().formatHex(id);
  }
}
