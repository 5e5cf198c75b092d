package cattery.servlet;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A generation's upgraded connections. Any thread may use it. */
final class Upgrades {
  private final Set<Upgraded> open = ConcurrentHashMap.newKeySet();

  /** Null while the generation takes requests. */
  private volatile Boolean replaced;

  void add(Upgraded connection) {
    open.add(connection);
    if (replaced != null) {
      connection.retire(replaced);
    }
  }

  void remove(Upgraded connection) {
    open.remove(connection);
  }

  /**
   * Starts to close them, and those that requests under way will add. Left alone they would never
   * end. It neither waits nor enters the app.
   */
  synchronized void retire(boolean isReplaced) {
    if (replaced == null) {
      replaced = isReplaced;
      open.forEach(connection -> connection.retire(isReplaced));
    }
  }
}
