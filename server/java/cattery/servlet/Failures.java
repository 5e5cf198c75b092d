package cattery.servlet;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Exceptions: the ones that several classes throw, and any as text. */
final class Failures {
  private Failures() {}

  static IllegalStateException ended() {
    return new IllegalStateException(
        "The request has ended. To use it on another thread, call startAsync() first");
  }

  /** {@code failure} and its causes, outermost first. */
  static List<Throwable> chain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = failure; t != null && !chain.contains(t); t = t.getCause()) {
      chain.add(t);
    }
    return chain;
  }

  /** A line for each cause, without stack traces. */
  static String summary(Throwable failure) {
    return chain(failure).stream()
        .map(Throwable::toString)
        .collect(Collectors.joining("\ncaused by "));
  }

  static String stackTrace(Throwable failure) {
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return text.toString().stripTrailing();
  }
}
