package cattery.catalina;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/** The container's way to send an app's files. It is the context attribute of this type's name. */
public interface AppFiles {
  /** Answers {@code request} with what lies at {@code path}, which starts at the app's root. */
  void serve(
      HttpServletRequest request, HttpServletResponse response, String path, FileOptions options)
      throws IOException;

  /** The path that a request, or the include that it is in, asks for. */
  static String pathOf(HttpServletRequest request) {
    Object included = request.getAttribute(RequestDispatcher.INCLUDE_SERVLET_PATH);
    Object start = included != null ? included : request.getServletPath();
    Object rest =
        included != null
            ? request.getAttribute(RequestDispatcher.INCLUDE_PATH_INFO)
            : request.getPathInfo();
    return start + Objects.toString(rest, "");
  }
}
