package cattery.servlet;

/**
 * The host's record of the sessions that are between generations; sessions/ledger.h describes each
 * call. {@code seat} is this generation's id there, and {@code key} a session's.
 */
final class Ledger {
  static final int GONE = 0;
  static final int BEHIND = 2;

  /** Why an attribute is merged. */
  enum Cause {
    REQUEST,
    PASSIVATION,
    COMPANY
  }

  private Ledger() {}

  static native void leave(long seat);

  static native boolean hasLegacy(long seat);

  static native boolean isDiscarding(long seat);

  static native long add(
      long seat, String id, long created, long accessed, long idleSince, int maxIdle, int users);

  static native long find(long seat, String id);

  /** Negative if the session is gone. */
  static native long enter(long seat, long key);

  static native boolean exit(long seat, long key);

  static native void gather(long seat, long key);

  static native void merge(long seat, long key, byte[] changes);

  static native int standing(long seat, long key);

  /** Null if there is no news. */
  static native byte[] pull(long seat, long key);

  static native boolean takeOver(long seat, long key);

  static native void setId(long seat, long key, String id);

  static native void setMaxIdle(long seat, long key, int seconds);

  static native boolean hasExpired(long seat, long key);

  static native byte[] due(long seat, boolean all);

  static native boolean end(long seat, long key, boolean onlyIfExpired);

  /** Names an attribute that cannot move in the log, unless it has been named. */
  static native void report(long seat, String name, boolean leaving, String cause);
}
