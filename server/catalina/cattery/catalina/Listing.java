package cattery.catalina;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.tomcat.util.security.Escape;

/**
 * The page that lists a folder.
 *
 * @param readme the name of a file in the folder that is shown below the list as it is; or null
 */
public record Listing(String readme, boolean foldersFirst, boolean showsServer) {
  /** {@code folder} starts at the app's root and ends with a slash. */
  public void send(HttpServletRequest request, HttpServletResponse response, String folder)
      throws IOException {
    if (isPrivate(folder)) {
      response.sendError(HttpServletResponse.SC_NOT_FOUND);
      return;
    }
    ServletContext context = request.getServletContext();
    String title = "Index of " + Escape.htmlElementContent(folder);
    StringBuilder page = new StringBuilder("<!doctype html>\n<meta charset=\"utf-8\">\n");
    page.append("<title>%1$s</title>\n<h1>%1$s</h1>\n<table>\n".formatted(title));
    page.append("<tr><th>Name<th>Bytes<th>Modified\n");
    if (!folder.equals("/")) {
      page.append("<tr><td><a href=\"../\">../</a>\n");
    }
    for (String path : entries(context, folder)) {
      page.append(row(context, path));
    }
    page.append("</table>\n");
    try (InputStream in = readme == null ? null : context.getResourceAsStream(folder + readme)) {
      if (in != null) {
        page.append("<hr>\n").append(new String(in.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
    if (showsServer) {
      page.append("<hr>\n").append(Escape.htmlElementContent(context.getServerInfo())).append('\n');
    }
    response.setContentType("text/html;charset=UTF-8");
    try {
      response.getOutputStream().write(page.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IllegalStateException writerTaken) {
      response.getWriter().append(page);
    }
  }

  private List<String> entries(ServletContext context, String folder) {
    return Objects.requireNonNullElse(context.getResourcePaths(folder), Set.<String>of()).stream()
        .filter(path -> !isPrivate(path))
        .sorted(Comparator.comparing(path -> foldersFirst && !path.endsWith("/")))
        .toList();
  }

  private static boolean isPrivate(String path) {
    return path.matches("(?is).*/(WEB|META)-INF/.*");
  }

  private static String row(ServletContext context, String path) {
    File file = new File(context.getRealPath(path));
    String slash = path.endsWith("/") ? "/" : "";
    String link = URLEncoder.encode(file.getName(), StandardCharsets.UTF_8).replace("+", "%20");
    return "<tr><td><a href=\"%s\">%s</a><td>%s<td>%s\n"
        .formatted(
            link + slash,
            Escape.htmlElementContent(file.getName()) + slash,
            slash.isEmpty() ? file.length() : "",
            Instant.ofEpochMilli(file.lastModified()).truncatedTo(ChronoUnit.SECONDS));
  }
}
