package cattery.servlet;

import cattery.catalina.AppFiles;
import cattery.catalina.FileOptions;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.ServletException;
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

/**
 * The servlet named "default", for files that have to pass through the JVM: behind a filter, or by
 * a dispatch. The host decides the answer, and this carries it out on the app's response.
 */
final class FileServlet extends GenericServlet implements AppFiles {
  private static final long serialVersionUID = 1;

  /** A piece of a body: {@code text}, then a stretch of the file. */
  private record Piece(byte[] text, long offset, long length) {}

  private final transient Application app;
  private transient FileOptions own;

  FileServlet(Application app) {
    this.app = app;
  }

  @Override
  public void init() throws ServletException {
    own = FileOptions.read(getServletConfig());
  }

  @Override
  public void service(ServletRequest anyRequest, ServletResponse response) throws IOException {
    HttpServletRequest request = (HttpServletRequest) anyRequest;
    serve(request, (HttpServletResponse) response, AppFiles.pathOf(request), own);
  }

  @Override
  public void serve(
      HttpServletRequest request, HttpServletResponse response, String path, FileOptions options)
      throws IOException {
    DispatcherType type = request.getDispatcherType();
    if (type != DispatcherType.INCLUDE
        && response.getStatus() >= HttpServletResponse.SC_BAD_REQUEST) {
      type = DispatcherType.ERROR; // Frameworks show their own error pages by a forward.
    }
    if (type == DispatcherType.REQUEST
        && !options.postAsGet()
        && request.getMethod().equals("POST")) {
      response.setHeader("Allow", "GET, HEAD, OPTIONS");
      response.sendError(HttpServletResponse.SC_METHOD_NOT_ALLOWED);
      return;
    }
    boolean whole = type == DispatcherType.INCLUDE || type == DispatcherType.ERROR;
    String method = whole ? "GET" : request.getMethod();
    if (options.listing() != null
        && path.endsWith("/")
        && method.matches("GET|HEAD|POST")
        && app.resources().exists(path)) {
      options.listing().send(request, response, path);
      return;
    }
    FileOptions.Coding coding = whole ? null : chooseCoding(request, response, path, options);
    String stored = coding == null ? path : path + coding.suffix();
    String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
    // Whatever its status, a client's own request gets no private file.
    boolean direct = request.getDispatcherType() == DispatcherType.REQUEST;
    int access = (direct ? DispatcherType.REQUEST : type).ordinal();
    Unpacker answer =
        new Unpacker(
            Host.answerFile(
                app.site(), method, whole ? "" : conditions(request), stored, query, access));
    int status = answer.nextInt();
    String message = answer.nextText();
    if (type == DispatcherType.INCLUDE && status != HttpServletResponse.SC_OK) {
      throw new FileNotFoundException(
          "Cannot include " + path + (message.isEmpty() ? "" : ": " + message));
    }
    if (coding != null && status < HttpServletResponse.SC_MULTIPLE_CHOICES) {
      response.setHeader("Content-Encoding", coding.name());
      if (response.getContentType() == null) {
        String media = app.resources().mimeType(path);
        response.setContentType(media == null ? "application/octet-stream" : media);
      }
    }
    setFields(answer.nextHeaders(StandardCharsets.ISO_8859_1), response, type);
    if (status >= HttpServletResponse.SC_BAD_REQUEST) {
      response.sendError(status, message.isEmpty() ? null : message);
      return;
    }
    if (status != HttpServletResponse.SC_OK) {
      response.setStatus(status == HttpServletResponse.SC_FOUND ? options.redirect() : status);
    }
    long length = answer.nextLong();
    String file = answer.nextText();
    List<Piece> pieces = new ArrayList<>();
    while (answer.hasMore()) {
      pieces.add(new Piece(answer.nextBytes(), answer.nextLong(), answer.nextLong()));
    }
    if (!pieces.isEmpty()) {
      send(response, file, pieces, length, type == DispatcherType.INCLUDE, options);
    }
  }

  /** The compressed copy of a file that the client likes best; null for the file itself. */
  private FileOptions.Coding chooseCoding(
      HttpServletRequest request, HttpServletResponse response, String path, FileOptions options) {
    if (options.codings().isEmpty() || !app.resources().exists(path)) {
      return null;
    }
    List<FileOptions.Coding> stored = new ArrayList<>(options.codings());
    stored.removeIf(coding -> !app.resources().exists(path + coding.suffix()));
    if (!stored.isEmpty()) {
      response.addHeader("Vary", "Accept-Encoding");
    }
    return FileOptions.Coding.best(stored, Collections.list(request.getHeaders("Accept-Encoding")));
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
      HttpServletResponse response,
      String file,
      List<Piece> pieces,
      long length,
      boolean included,
      FileOptions options)
      throws IOException {
    OutputStream out;
    try {
      out = response.getOutputStream();
    } catch (IllegalStateException writerTaken) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      copy(file, pieces, bytes);
      String text = bytes.toString(options.encoding());
      boolean dropMark = !options.keepMark() && text.startsWith("\uFEFF");
      response.getWriter().write(dropMark ? text.substring(1) : text);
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
