package cattery.servlet;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * The servlet named "default", for files that have to pass through the JVM: behind a filter, or by
 * a dispatch. The host decides the answer, and this carries it out on the app's response.
 */
final class FileServlet extends GenericServlet {
  private static final long serialVersionUID = 1;

  /** A piece of a body: {@code text}, then a stretch of the file. */
  private record Piece(byte[] text, long offset, long length) {}

  private final transient Application app;

  FileServlet(Application app) {
    this.app = app;
  }

  @Override
  public void service(ServletRequest anyRequest, ServletResponse anyResponse) throws IOException {
    HttpServletRequest request = (HttpServletRequest) anyRequest;
    HttpServletResponse response = (HttpServletResponse) anyResponse;
    DispatcherType type = request.getDispatcherType();
    if (type != DispatcherType.INCLUDE
        && response.getStatus() >= HttpServletResponse.SC_BAD_REQUEST) {
      type = DispatcherType.ERROR; // Frameworks show their own error pages by a forward.
    }
    String path = path(request);
    String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
    Unpacker answer =
        new Unpacker(
            Host.answerFile(
                app.site(), request.getMethod(), conditions(request), path, query, type.ordinal()));
    int status = answer.nextInt();
    String message = answer.nextText();
    if (type == DispatcherType.INCLUDE && status != HttpServletResponse.SC_OK) {
      throw new FileNotFoundException(
          "Cannot include " + path + (message.isEmpty() ? "" : ": " + message));
    }
    setFields(answer.nextHeaders(StandardCharsets.ISO_8859_1), response, type);
    if (status >= HttpServletResponse.SC_BAD_REQUEST) {
      response.sendError(status, message.isEmpty() ? null : message);
      return;
    }
    if (status != HttpServletResponse.SC_OK) {
      response.setStatus(status);
    }
    long length = answer.nextLong();
    String file = answer.nextText();
    List<Piece> pieces = new ArrayList<>();
    while (answer.hasMore()) {
      pieces.add(new Piece(answer.nextBytes(), answer.nextLong(), answer.nextLong()));
    }
    if (!pieces.isEmpty()) {
      send(response, file, pieces, length, type == DispatcherType.INCLUDE);
    }
  }

  private static void setFields(
      HeaderBlock fields, HttpServletResponse response, DispatcherType type) {
    for (String name : fields.names()) {
      String value = fields.first(name);
      // The app's choice of type stays, and an error page's validators are not the URL's.
      boolean wanted =
          name.equals("Content-Type")
              ? response.getContentType() == null || ContentType.is(value, "multipart/byteranges")
              : type != DispatcherType.ERROR;
      if (wanted) {
        response.setHeader(name, value);
      }
    }
  }

  private static String path(HttpServletRequest request) {
    Object included = request.getAttribute(RequestDispatcher.INCLUDE_SERVLET_PATH);
    Object start = included != null ? included : request.getServletPath();
    Object rest =
        included != null
            ? request.getAttribute(RequestDispatcher.INCLUDE_PATH_INFO)
            : request.getPathInfo();
    return start + Objects.toString(rest, "");
  }

  /** As the app's wrappers show them. */
  private static String conditions(HttpServletRequest request) {
    StringBuilder fields = new StringBuilder();
    for (String name :
        List.of(
            "Range",
            "If-Range",
            "If-Match",
            "If-None-Match",
            "If-Modified-Since",
            "If-Unmodified-Since")) {
      for (String value : Collections.list(request.getHeaders(name))) {
        ResponseHeaders.append(fields, name, value);
      }
    }
    return fields.toString();
  }

  private static void send(
      HttpServletResponse response, String file, List<Piece> pieces, long length, boolean included)
      throws IOException {
    OutputStream out;
    try {
      out = response.getOutputStream();
    } catch (IllegalStateException writerTaken) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      copy(file, pieces, bytes);
      response.getWriter().write(bytes.toString(response.getCharacterEncoding()));
      return;
    }
    if (included || (response instanceof Response own && own.body().written() > 0)) {
      copy(file, pieces, out);
      return;
    }
    response.setContentLengthLong(length);
    Piece first = pieces.get(0);
    if (response instanceof Response own
        && !own.isCommitted()
        && first.length == length
        && length > own.getBufferSize()) {
      own.body().sendFile(file, first.offset, length);
    } else {
      copy(file, pieces, out);
    }
  }

  private static void copy(String name, List<Piece> pieces, OutputStream out) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(name, "r")) {
      byte[] buffer = new byte[(int) Math.min(file.length() + 1, 32 << 10)];
      for (Piece piece : pieces) {
        out.write(piece.text);
        file.seek(piece.offset);
        for (long left = piece.length; left > 0; left -= buffer.length) {
          int count = (int) Math.min(left, buffer.length);
          file.readFully(buffer, 0, count);
          out.write(buffer, 0, count);
        }
      }
    }
  }
}
