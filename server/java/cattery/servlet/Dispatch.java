package cattery.servlet;

import jakarta.servlet.DispatcherType;
import java.util.Map;

/** What a request looks like during one dispatch. */
final class Dispatch {
  private final Dispatch outer;
  private final DispatcherType type;
  private String method;
  private String uri;
  private String query;
  private Route route;
  private ServletHolder servlet;

  /** What relative paths start from. It differs from {@code route} inside an include. */
  private Route base;

  private String addedQuery;
  private Map<String, String[]> parameters;

  private Dispatch(Dispatch outer, DispatcherType type) {
    this.outer = outer;
    this.type = type;
  }

  static Dispatch initial(Head head, Route route) {
    Dispatch first = new Dispatch(null, DispatcherType.REQUEST);
    first.method = head.method();
    first.uri = head.uri();
    first.query = head.query();
    first.route = route;
    first.base = route;
    first.servlet = route.servlet();
    return first;
  }

  /** A dispatch by name, which changes no path. */
  Dispatch toServlet(DispatcherType nextType, ServletHolder target) {
    Dispatch next = new Dispatch(this, nextType);
    next.method = nextType == DispatcherType.ERROR ? "GET" : method;
    next.uri = uri;
    next.query = query;
    next.route = route;
    next.base = base;
    next.servlet = target;
    return next;
  }

  /** {@code targetQuery} may be null. */
  Dispatch toPath(DispatcherType nextType, Route target, String targetUri, String targetQuery) {
    Dispatch next = toServlet(nextType, target.servlet());
    next.base = target;
    next.addedQuery = targetQuery;
    if (nextType != DispatcherType.INCLUDE) {
      next.route = target;
      next.uri = targetUri;
      next.query = targetQuery != null ? targetQuery : query;
    }
    return next;
  }

  DispatcherType type() {
    return type;
  }

  String method() {
    return method;
  }

  String uri() {
    return uri;
  }

  String query() {
    return query;
  }

  Route route() {
    return route;
  }

  ServletHolder servlet() {
    return servlet;
  }

  /** The app that runs. */
  Application app() {
    return servlet.app;
  }

  /** The app whose paths the request shows. It differs inside an include of another app. */
  Application pathApp() {
    return route.servlet().app;
  }

  /** The latest dispatch that was the container's, not a forward or an include. */
  Dispatch byContainer() {
    return type == DispatcherType.REQUEST || type == DispatcherType.ASYNC
        ? this
        : outer.byContainer();
  }

  /** Makes a dispatcher's path start at the app's root. */
  String resolve(String path) {
    if (path.startsWith("/")) {
      return path;
    }
    String here = base.path();
    return Host.encodePath(here.isEmpty() ? "/" : here.substring(0, here.lastIndexOf('/') + 1))
        + path;
  }

  /** Those of a dispatcher's query come first. */
  Map<String, String[]> parameters(RequestContent content) {
    if (addedQuery == null) {
      return outer == null ? content.parameters() : outer.parameters(content);
    }
    if (parameters == null) {
      parameters =
          new Parameters(app()).addQuery(addedQuery).addAll(outer.parameters(content)).toMap();
    }
    return parameters;
  }
}
