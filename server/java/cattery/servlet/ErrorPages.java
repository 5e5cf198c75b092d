package cattery.servlet;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Shows the app's page for an error, or else the server's, which never holds an app's exception.
 */
final class ErrorPages {
  private final Map<Integer, String> byStatus = new HashMap<>();
  private final Map<String, String> byException = new HashMap<>();
  private String fallback;

  ErrorPages(List<Tree> pages) {
    for (Tree page : pages) {
      String location = page.text("location");
      if (page.number("error_code") != null) {
        byStatus.put(page.number("error_code").intValue(), location);
      } else if (page.text("exception_type") != null) {
        byException.put(page.text("exception_type"), location);
      } else {
        fallback = location;
      }
    }
  }

  /** The response must not have been sent. {@code message} and {@code failure} may be null. */
  void show(Cycle cycle, int status, String message, Throwable failure) {
    Response response = cycle.response();
    Throwable shown = failure;
    String location = forException(shown);
    while (location == null && shown instanceof ServletException e && e.getRootCause() != null) {
      shown = e.getRootCause();
      location = forException(shown);
    }
    if (location == null) {
      location = byStatus.getOrDefault(status, status >= 400 ? fallback : null);
    }
    response.reopen(status);
    if (location == null || !dispatch(cycle, location, message, shown)) {
      showOwn(response, status, message);
    }
  }

  private String forException(Throwable failure) {
    String location = null;
    Class<?> type = failure == null ? null : failure.getClass();
    for (; type != null && location == null; type = type.getSuperclass()) {
      location = byException.get(type.getName());
    }
    return location;
  }

  /** Returns whether the page was shown. */
  private static boolean dispatch(Cycle cycle, String location, String message, Throwable failure) {
    Request request = cycle.request();
    Response response = cycle.response();
    String text = message == null && failure != null ? failure.getMessage() : message;
    Map<String, Object> facts = new HashMap<>();
    facts.put(RequestDispatcher.ERROR_STATUS_CODE, response.getStatus());
    facts.put(RequestDispatcher.ERROR_MESSAGE, Objects.requireNonNullElse(text, ""));
    facts.put(RequestDispatcher.ERROR_EXCEPTION, failure);
    facts.put(RequestDispatcher.ERROR_EXCEPTION_TYPE, failure == null ? null : failure.getClass());
    facts.put(RequestDispatcher.ERROR_METHOD, request.head().method());
    facts.put(RequestDispatcher.ERROR_REQUEST_URI, request.head().uri());
    facts.put(RequestDispatcher.ERROR_QUERY_STRING, request.head().query());
    facts.put(RequestDispatcher.ERROR_SERVLET_NAME, request.dispatch().servlet().getName());
    request.attributes().swapAll(facts);
    try {
      Dispatcher page = Dispatcher.toPath(cycle.app(), location);
      Objects.requireNonNull(page, "It is not a path in the app").error(request, response);
      return !response.hasError();
    } catch (Throwable second) {
      cycle.log(new ServletException("The error page " + location + " failed", second));
      return false;
    }
  }

  private static void showOwn(Response response, int status, String message) {
    if (response.body().headSent()) {
      response.body().abort();
      return;
    }
    response.reopen(status);
    try {
      if (status >= 400) {
        response.setContentType("text/html;charset=utf-8");
        response.body().write(Host.errorPage(status, message));
      }
      response.body().finish();
    } catch (IOException clientGone) {
      // There is no one left to tell.
    }
  }
}
