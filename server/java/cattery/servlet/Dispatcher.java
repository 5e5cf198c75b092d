package cattery.servlet;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends a request on to a path or to a named servlet, for the app or for the container. */
public final class Dispatcher implements RequestDispatcher {
  private static final String FORWARD = "jakarta.servlet.forward.";
  private static final String INCLUDE = "jakarta.servlet.include.";
  private static final String ASYNC = "jakarta.servlet.async.";
  private static final List<String> PATH_ATTRIBUTES =
      List.of(
          "request_uri", "context_path", "servlet_path", "path_info", "query_string", "mapping");

  private final Application app;
  private final ServletHolder named;
  private final String path;
  private final String uri;
  private final String query;

  private Dispatcher(Application app, ServletHolder named, String path, String uri, String query) {
    this.app = app;
    this.named = named;
    this.path = path;
    this.uri = uri;
    this.query = query;
  }

  static Dispatcher toServlet(Application app, ServletHolder servlet) {
    return new Dispatcher(app, servlet, null, null, null);
  }

  /** Null if {@code target}, a URL from the app's root, is malformed or leads out of the app. */
  static Dispatcher toPath(Application app, String target) {
    int end = Urls.pathEnd(target);
    String raw = Urls.escapeStrays(target.substring(0, end));
    if (!raw.isEmpty() && !raw.startsWith("/")) {
      throw new IllegalArgumentException("The path " + target + " must start with a slash");
    }
    String path = raw.isEmpty() ? raw : Host.canonicalPath(raw);
    if (path == null) {
      return null;
    }
    String uri = app.contextPath() + (raw.contains("/.") ? Host.encodePath(path) : raw);
    String query = target.startsWith("?", end) ? target.substring(end + 1).split("#", 2)[0] : null;
    return new Dispatcher(app, null, path, uri, query);
  }

  @Override
  public void forward(ServletRequest request, ServletResponse response)
      throws ServletException, IOException {
    if (response.isCommitted()) {
      throw new IllegalStateException("Cannot forward after the response is committed");
    }
    response.resetBuffer();
    Request own = Request.beneath(request);
    run(DispatcherType.FORWARD, own, request, response);
    if (!own.isAsyncStarted()) {
      close(own.cycle().response(), response);
    }
  }

  @Override
  public void include(ServletRequest request, ServletResponse response)
      throws ServletException, IOException {
    run(DispatcherType.INCLUDE, Request.beneath(request), request, response);
  }

  void error(Request request, Response response) throws ServletException, IOException {
    run(DispatcherType.ERROR, request, request, response);
  }

  void async(ServletRequest request, ServletResponse response)
      throws ServletException, IOException {
    run(DispatcherType.ASYNC, Request.beneath(request), request, response);
  }

  private void run(
      DispatcherType type, Request own, ServletRequest request, ServletResponse response)
      throws ServletException, IOException {
    if (own.cycle().app() != app) {
      own.visits().begin(app);
    }
    Dispatch outer = own.dispatch();
    Route route = named == null ? app.router().route(path, type) : null;
    Dispatch next =
        named == null ? outer.toPath(type, route, uri, query) : outer.toServlet(type, named);
    FilterHolder[] filters =
        named == null ? route.filters() : app.router().namedFilters(named, type);
    Attributes attributes = own.attributes();
    Map<String, Object> undo = attributes.swapAll(attributesFor(type, own, route));
    own.setDispatch(next);
    ClassLoader caller = outer.app() == app && own.cycle().app() == app ? null : app.enter();
    try {
      new Chain(own.cycle(), filters, next.servlet()).doFilter(request, response);
    } finally {
      if (caller != null) {
        Thread.currentThread().setContextClassLoader(caller);
      }
      // A thread that the target has handed the request to must go on seeing what the target saw.
      boolean lasts =
          type == DispatcherType.ASYNC || (type == DispatcherType.FORWARD && own.isAsyncStarted());
      if (!lasts) {
        own.setDispatch(outer);
        attributes.swapAll(undo);
      }
    }
  }

  private Map<String, Object> attributesFor(DispatcherType type, Request own, Route route) {
    Map<String, Object> changes = new HashMap<>();
    if (route == null) {
      return changes;
    }
    if (type == DispatcherType.INCLUDE) {
      describe(changes, INCLUDE, uri, query, route);
      return changes;
    }
    PATH_ATTRIBUTES.forEach(name -> changes.put(INCLUDE + name, null));
    String prefix = type == DispatcherType.ASYNC ? ASYNC : FORWARD;
    if (own.getAttribute(prefix + "request_uri") == null) {
      Dispatch origin = own.dispatch().byContainer();
      describe(changes, prefix, origin.uri(), origin.query(), origin.route());
    }
    return changes;
  }

  private static void describe(
      Map<String, Object> into, String prefix, String uri, String query, Route route) {
    Object[] values = {
      uri,
      route.servlet().app.contextPathIn(uri),
      route.servletPath(),
      route.pathInfo(),
      query,
      route
    };
    for (int i = 0; i < values.length; i++) {
      into.put(prefix + PATH_ATTRIBUTES.get(i), values[i]);
    }
  }

  /** Through the app's wrappers, which may hold output of their own. */
  private static void close(Response own, ServletResponse response) throws IOException {
    if (own.hasError()) {
      return;
    }
    if (response == own) {
      own.body().close();
      return;
    }
    Closeable output;
    try {
      output = response.getWriter();
    } catch (IllegalStateException streaming) {
      output = response.getOutputStream();
    }
    output.close();
  }
}
