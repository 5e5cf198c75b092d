package cattery.servlet;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.Semaphore;

/** Hashing and comparing, for passwords and what stands in for them. */
final class Secrets {
  /** In the order of the host's password::Verdict. */
  enum Verdict {
    MATCH,
    MISMATCH,
    UNREADABLE
  }

  /** Costs what a hash from "cattery hash-password" does, and no password is known to match. */
  static final String DECOY = "scrypt:15:8:3:" + "0".repeat(32) + ":" + "0".repeat(64);

  /** Each check takes a core and tens of megabytes, so more at once would only cost memory. */
  private static final Semaphore CHECKS =
      new Semaphore(Runtime.getRuntime().availableProcessors(), true);

  private Secrets() {}

  /** {@code algorithm} may be null. */
  static Verdict verify(String password, String stored, String algorithm) {
    CHECKS.acquireUninterruptibly();
    try {
      return Verdict.values()[Host.verifyPassword(password, stored, algorithm)];
    } finally {
      CHECKS.release();
    }
  }

  /** The hash of the parts, joined by colons, in hexadecimal. */
  static String hash(String algorithm, String... parts) {
    try {
      byte[] text = bytes(String.join(":", parts));
      return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(text));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("The JDK's security providers lack " + algorithm, e);
    }
  }

  /** A hash that tells nothing of its parts, and that no other list of parts shares. */
  static String fingerprint(String... parts) {
    StringBuilder text = new StringBuilder();
    for (String part : parts) {
      text.append(part.length()).append(':').append(part);
    }
    // Twice, so that no one can extend a fingerprint whose first part is a key.
    return hash("SHA-256", hash("SHA-256", text.toString()));
  }

  /** In a time that does not tell where they differ. */
  static boolean equal(String a, String b) {
    return MessageDigest.isEqual(bytes(a), bytes(b));
  }

  static String newKey() {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    return HexFormat.of().formatHex(key);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
