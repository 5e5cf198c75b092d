package cattery.loader;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** Leads System.out or System.err into the server's log, under the name of the app that prints. */
final class NamedOutput extends OutputStream {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final boolean error;

  private NamedOutput(boolean error) {
    this.error = error;
  }

  // Called from C++ at boot.
  private static void install() {
    System.setOut(new Unclosable(new NamedOutput(false)));
    System.setErr(new Unclosable(new NamedOutput(true)));
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      app = nearestOnStack(); // As on a thread of the common pool.
    }
    ServerLog.print(
        error,
        app == null ? null : app.logs().app(),
        Arrays.copyOfRange(bytes, offset, offset + length));
  }

  private static WebappClassLoader nearestOnStack() {
    return STACK.walk(
        frames ->
            frames
                .map(frame -> WebappClassLoader.above(frame.getDeclaringClass().getClassLoader()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null));
  }

  /** One app that closes it, as a try block around a writer does, must not silence the others. */
  private static final class Unclosable extends PrintStream {
    Unclosable(OutputStream out) {
      super(out, false, StandardCharsets.UTF_8);
    }

    @Override
    public void close() {}
  }
}
