package cattery.servlet;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * DIGEST's nonces. One carries its age and a seal, so handing it out costs no memory; only its use
 * with a right password does. Any thread may use them.
 */
final class Nonces {
  /** The counts that one nonce was used with. Parallel requests bring them out of order. */
  private static final class Counts {
    private final long issued;
    private long highest;

    /** Bit n stands for the count that is n below the highest. */
    private long seen = 1;

    Counts(long issued) {
      this.issued = issued;
    }

    boolean add(long count) {
      if (count > highest) {
        seen = count - highest < Long.SIZE ? seen << (count - highest) | 1 : 1;
        highest = count;
        return true;
      }
      long before = seen;
      seen |= highest - count < Long.SIZE ? 1L << (highest - count) : 0;
      return seen != before;
    }
  }

  private final String key = Secrets.newKey();
  private final long origin = System.nanoTime();
  private final long lifeNanos;
  private final AtomicLong latest = new AtomicLong();
  private final Recent<Long, Counts> used = new Recent<>(10_000);

  /** A nonce that is no younger may have been used and forgotten. */
  private long forgotten;

  Nonces(long lifeMillis) {
    lifeNanos = TimeUnit.MILLISECONDS.toNanos(lifeMillis);
  }

  String issue() {
    return sealed(Long.toHexString(latest.updateAndGet(last -> Math.max(last + 1, now()))));
  }

  /** False if the nonce is another's, too old, or was used with that count before. */
  boolean use(String nonce, long count) {
    String time = nonce.split("-", 2)[0];
    if (!Secrets.equal(nonce, sealed(time))) {
      return false;
    }
    long issued = Long.parseLong(time, 16);
    synchronized (used) {
      Counts counts = used.get(issued);
      if (now() - issued > lifeNanos || (counts == null && issued <= forgotten)) {
        return false;
      }
      if (counts == null) {
        counts = new Counts(issued);
        Counts dropped = used.put(issued, counts);
        forgotten = dropped == null ? forgotten : Math.max(forgotten, dropped.issued);
      }
      return counts.add(count);
    }
  }

  private String sealed(String time) {
    return time + "-" + Secrets.fingerprint(key, time);
  }

  private long now() {
    return System.nanoTime() - origin;
  }
}
