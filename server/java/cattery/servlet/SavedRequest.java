package cattery.servlet;

import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;

/**
 * A request that a login form has interrupted.
 *
 * @param target its path and query
 * @param fields its header fields as on the wire, but for those that the replay brings afresh
 * @param body null if coming back to the target is all that it takes
 */
record SavedRequest(String target, String method, String fields, byte[] body)
    implements Serializable {
  private static final Set<String> FRESH =
      Set.of("cookie", "authorization", "proxy-authorization", "host", "connection");
  private static final Set<String> FRAMING =
      Set.of("content-length", "transfer-encoding", "trailer", "expect", "upgrade");

  static boolean onlyReads(String method) {
    return method.equals("GET") || method.equals("HEAD");
  }

  /** Safe as a redirect's location, where a second slash would make a host name of what follows. */
  static String targetOf(Head head) {
    return head.uri().replaceFirst("^/+", "/") + (head.query() == null ? "" : "?" + head.query());
  }

  static SavedRequest of(Request request, int maxBody) throws IOException {
    Head head = request.head();
    // The id that the URL carries is about to be replaced.
    String marker = request.cycle().app().settings().sessionCookie().urlMarker();
    String target = targetOf(head);
    int start = target.indexOf(marker);
    if (start >= 0) {
      String rest = target.substring(start + marker.length()).replaceFirst("^[^;/?]*", "");
      target = (target.substring(0, start) + rest).replaceFirst("^/+", "/");
    }
    byte[] body = onlyReads(head.method()) ? null : read(request, maxBody);
    return new SavedRequest(target, head.method(), body == null ? "" : fields(head, false), body);
  }

  /** Null if the app has taken some of it before it called authenticate(). */
  private static byte[] read(Request request, int maxBody) throws IOException {
    long length = request.getContentLengthLong();
    byte[] body;
    try {
      body = length > maxBody ? null : request.getInputStream().readNBytes(maxBody + 1);
    } catch (IllegalStateException readerTaken) {
      return null;
    }
    if (body == null || body.length > maxBody) {
      throw BadRequest.tooLarge(
          "The request", maxBody + " bytes can wait for a login. Log in, then send it again");
    }
    return body.length < length || (body.length == 0 && request.head().hasBody()) ? null : body;
  }

  private static String fields(Head head, boolean fresh) {
    StringBuilder wire = new StringBuilder();
    for (String name : head.headers().names()) {
      String key = name.toLowerCase(Locale.ROOT);
      if (FRESH.contains(key) == fresh && !FRAMING.contains(key)) {
        head.headers().all(name).forEach(value -> ResponseHeaders.append(wire, name, value));
      }
    }
    return wire.toString();
  }

  /** Whether {@code head} is the client following the redirect to the target. */
  boolean isResumedBy(Head head) {
    String path = Host.canonicalPath(Urls.escapeStrays(target.substring(0, Urls.pathEnd(target))));
    return head.method().equals("GET") && Host.canonicalPath(head.uri()).equals(path);
  }

  void replayIn(Cycle cycle) {
    if (body != null) {
      String all =
          fields(cycle.request().head(), true) + fields + "Content-Length: " + body.length + "\r\n";
      byte[] wire = all.getBytes(StandardCharsets.ISO_8859_1);
      cycle.replay(
          method, new HeaderBlock(wire, 0, wire.length, StandardCharsets.ISO_8859_1), body);
    }
  }
}
