package cattery.loader;

/** The server's log. {@code app} is null for what is no app's. */
final class ServerLog {
  private ServerLog() {}

  /** Writes one entry. {@code level} is the value of a Level. */
  static native void write(int level, String app, String text);

  /** Takes what was printed to standard output or error. Whole lines become entries. */
  static native void print(boolean error, String app, byte[] bytes);
}
