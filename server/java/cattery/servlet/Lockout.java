package cattery.servlet;

import java.text.Normalizer;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Refuses a name for a while once it has failed too often, be it a user's or not. Apps with the
 * same settings count together, and a redeploy does not start the count again.
 */
final class Lockout {
  /** {@code spelling} is a hash of the name as it was given; empty if that varied. */
  private record Streak(int failures, long lastNanos, String spelling) {}

  // Apart, so that trying many names once each cannot push a lock out.
  private static final Recent<String, Streak> FAILING = new Recent<>(10_000);
  private static final Recent<String, Streak> LOCKED = new Recent<>(10_000);

  private final String scope;
  private final int limit;
  private final long nanos;

  Lockout(Tree config) {
    scope = Secrets.fingerprint(config.toString());
    limit = config.integer("lockout_after", 0);
    nanos = TimeUnit.MILLISECONDS.toNanos(config.number("lockout_time"));
  }

  boolean bars(String name) {
    return limit > 0 && isCurrent(LOCKED.get(key(name)));
  }

  /** A user whose name is spelt almost like another's must not clear that one's count. */
  void succeeded(String name) {
    String key = key(name);
    synchronized (FAILING) {
      Streak streak = FAILING.get(key);
      if (streak != null && streak.spelling.equals(Secrets.fingerprint(name))) {
        FAILING.remove(key);
      }
    }
  }

  /** Returns whether this failure is the one that locks the name out. */
  boolean failed(String name) {
    String key = key(name);
    synchronized (FAILING) {
      if (limit == 0 || isCurrent(LOCKED.get(key))) {
        return false;
      }
      Streak before = FAILING.get(key);
      String spelling = Secrets.fingerprint(name);
      Streak now =
          isCurrent(before)
              ? new Streak(
                  before.failures + 1,
                  System.nanoTime(),
                  before.spelling.equals(spelling) ? spelling : "")
              : new Streak(1, System.nanoTime(), spelling);
      FAILING.remove(key);
      (now.failures < limit ? FAILING : LOCKED).put(key, now);
      return now.failures >= limit;
    }
  }

  @Override
  public String toString() {
    return "for " + TimeUnit.NANOSECONDS.toSeconds(nanos) + " s after " + limit + " failed logins";
  }

  private boolean isCurrent(Streak streak) {
    return streak != null && System.nanoTime() - streak.lastNanos < nanos;
  }

  /** Databases and directories overlook case, accents and spaces, so those give no new tries. */
  private String key(String name) {
    StringBuilder plain = new StringBuilder();
    Normalizer.normalize(name, Normalizer.Form.NFKD)
        .toUpperCase(Locale.ROOT)
        .codePoints()
        .filter(c -> c < 0x80 ? c > ' ' && c < 0x7f : Character.isLetterOrDigit(c))
        .forEach(plain::appendCodePoint);
    return Secrets.hash("SHA-256", scope, plain.toString());
  }
}
