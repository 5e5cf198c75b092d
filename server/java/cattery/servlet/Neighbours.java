package cattery.servlet;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The apps that are serving, as they see each other. What one app gets of another holds only its
 * path, so it follows a redeploy and keeps no generation from being unloaded.
 */
final class Neighbours {
  private static final Map<String, Application> SERVING = new ConcurrentHashMap<>();

  private Neighbours() {}

  static void join(Application app) {
    SERVING.put(app.contextPath(), app);
  }

  static void leave(Application app) {
    SERVING.remove(app.contextPath(), app);
  }

  /** The context that {@code uri} belongs to; null if there is none that {@code asker} may see. */
  static ServletContext contextOf(Application asker, String uri) {
    if (uri == null || !uri.startsWith("/")) {
      return null;
    }
    Application nearest = asker.owns(uri) ? asker : null;
    for (Application app : SERVING.values()) {
      if (app.owns(uri)
          && (nearest == null || app.contextPath().length() > nearest.contextPath().length())) {
        nearest = app;
      }
    }
    if (nearest == asker) {
      return asker.context();
    }
    if (nearest == null || !asker.settings().crossContext()) {
      return null;
    }
    Class<?>[] interfaces = {ServletContext.class};
    return (ServletContext)
        Proxy.newProxyInstance(
            Neighbours.class.getClassLoader(), interfaces, new Window(nearest.contextPath()));
  }

  /** The app behind a context of ours. */
  static Application appOf(ServletContext context) {
    return context instanceof Context own ? own.app() : serving(context.getContextPath());
  }

  static boolean anyHasSession(String id) {
    return SERVING.values().stream().anyMatch(app -> app.sessions().has(id));
  }

  private static Application serving(String path) {
    Application app = SERVING.get(path);
    if (app == null) {
      throw new IllegalStateException("No app is serving " + path + "/ any more");
    }
    return app;
  }

  /** Another app's context. */
  private record Window(String path) implements InvocationHandler {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      return switch (method.getName()) {
        case "equals" -> arguments[0] != null && isSameWindow(arguments[0]);
        case "hashCode" -> hashCode();
        case "toString" -> "The context at " + path + "/";
        case "getContextPath" -> path;
        case "getContext" -> {
          Object found = delegate(method, arguments);
          yield found instanceof Context ? proxy : found;
        }
        case "getRequestDispatcher" -> door(c -> c.getRequestDispatcher((String) arguments[0]));
        case "getNamedDispatcher" -> door(c -> c.getNamedDispatcher((String) arguments[0]));
        default -> delegate(method, arguments);
      };
    }

    private boolean isSameWindow(Object other) {
      return Proxy.isProxyClass(other.getClass()) && equals(Proxy.getInvocationHandler(other));
    }

    private Door door(Function<Context, RequestDispatcher> lookUp) {
      return lookUp.apply(serving(path).context()) == null ? null : new Door(path, lookUp);
    }

    private Object delegate(Method method, Object[] arguments) throws Throwable {
      Application app = serving(path);
      ClassLoader outer = app.enter(); // Its attribute listeners may run.
      try {
        return method.invoke(app.context(), arguments);
      } catch (InvocationTargetException thrown) {
        throw thrown.getCause();
      } finally {
        Thread.currentThread().setContextClassLoader(outer);
      }
    }
  }

  /** A dispatcher into another app. */
  private record Door(String path, Function<Context, RequestDispatcher> lookUp)
      implements RequestDispatcher {
    @Override
    public void forward(ServletRequest request, ServletResponse response)
        throws ServletException, IOException {
      current().forward(request, response);
    }

    @Override
    public void include(ServletRequest request, ServletResponse response)
        throws ServletException, IOException {
      current().include(request, response);
    }

    private RequestDispatcher current() throws ServletException {
      Application app = SERVING.get(path);
      RequestDispatcher target = app == null ? null : lookUp.apply(app.context());
      if (target == null) {
        throw new ServletException("The target of this dispatcher has left " + path + "/");
      }
      return target;
    }
  }
}
