package cattery.servlet;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.Endpoint;
import jakarta.websocket.server.ServerApplicationConfig;
import jakarta.websocket.server.ServerEndpoint;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ScheduledExecutorService;

/** An app's WebSocket endpoints by path, and what they share. Any thread may use it. */
final class Endpoints {
  private record Entry(ServedEndpoint endpoint, boolean scanned) {}

  private final Application app;
  private final WebSockets container;
  private final ScheduledExecutorService timers;
  private final LoginSockets logins;
  private final Map<PathTemplate, Entry> entries = new ConcurrentSkipListMap<>();

  Endpoints(Application app, WebSockets container) {
    this.app = app;
    this.container = container;
    timers = new TyrusTimers(app.background());
    logins = new LoginSockets(app);
  }

  Application app() {
    return app;
  }

  WebSockets container() {
    return container;
  }

  ScheduledExecutorService timers() {
    return timers;
  }

  LoginSockets logins() {
    return logins;
  }

  /** The annotated classes, unless the app has ServerApplicationConfigs to choose. */
  void addScanned(Set<Class<?>> scanned) throws DeploymentException, ServletException {
    List<ServerApplicationConfig> choosers = new ArrayList<>();
    Set<Class<? extends Endpoint>> programmatic = new LinkedHashSet<>();
    Set<Class<?>> annotated = new LinkedHashSet<>();
    for (Class<?> type : scanned) {
      if (!Modifier.isPublic(type.getModifiers()) || Modifier.isAbstract(type.getModifiers())) {
        continue;
      }
      if (ServerApplicationConfig.class.isAssignableFrom(type)) {
        choosers.add((ServerApplicationConfig) app.instances().make(type));
      }
      if (Endpoint.class.isAssignableFrom(type)) {
        programmatic.add(type.asSubclass(Endpoint.class));
      }
      if (type.isAnnotationPresent(ServerEndpoint.class)) {
        annotated.add(type);
      }
    }
    Set<Class<?>> chosen = choosers.isEmpty() ? annotated : new LinkedHashSet<>();
    for (ServerApplicationConfig chooser : choosers) {
      for (ServerEndpointConfig config : orNone(chooser.getEndpointConfigs(programmatic))) {
        add(config);
      }
      chosen.addAll(orNone(chooser.getAnnotatedEndpointClasses(annotated)));
    }
    for (Class<?> type : chosen) {
      add(type, true);
    }
  }

  void add(Class<?> type, boolean scanned) throws DeploymentException {
    put(new Entry(new ServedEndpoint(this, type), scanned));
  }

  void add(ServerEndpointConfig config) throws DeploymentException {
    put(new Entry(new ServedEndpoint(this, config), false));
  }

  /** Returns whether an endpoint has the request's path. If so, the request has been answered. */
  boolean take(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    if (!request.getMethod().equals("GET")) {
      return false;
    }
    String path = request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
    List<String> segments = PathTemplate.split(path);
    for (Map.Entry<PathTemplate, Entry> each : entries.entrySet()) {
      Map<String, String> parameters = each.getKey().match(segments);
      if (parameters != null) {
        new Handshake(request, response, parameters).answer(each.getValue().endpoint);
        return true;
      }
    }
    return false;
  }

  private synchronized void put(Entry entry) throws DeploymentException {
    ServerEndpointConfig config = entry.endpoint.config();
    PathTemplate path = PathTemplate.parse(config.getPath());
    Entry earlier = entries.get(path);
    Class<?> rival = earlier == null ? null : earlier.endpoint.config().getEndpointClass();
    // Spring's ServerEndpointExporter adds again what the scan has found.
    if (earlier != null && !(earlier.scanned && rival == config.getEndpointClass())) {
      throw new DeploymentException(
          "The endpoints %s and %s both have the path %s. Give one of them another"
              .formatted(rival.getName(), config.getEndpointClass().getName(), config.getPath()));
    }
    entries.remove(path);
    entries.put(path, entry);
  }

  private static <T> Set<T> orNone(Set<T> set) {
    return set == null ? Set.of() : set;
  }
}
