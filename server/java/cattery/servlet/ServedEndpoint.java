package cattery.servlet;

import jakarta.websocket.CloseReason;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.Endpoint;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.OnMessage;
import jakarta.websocket.Session;
import jakarta.websocket.server.ServerEndpoint;
import jakarta.websocket.server.ServerEndpointConfig;
import jakarta.websocket.server.ServerEndpointConfig.Configurator;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.glassfish.tyrus.core.AnnotatedEndpoint;
import org.glassfish.tyrus.core.ComponentProviderService;
import org.glassfish.tyrus.core.ErrorCollector;
import org.glassfish.tyrus.core.TyrusEndpointWrapper;
import org.glassfish.tyrus.core.monitoring.EndpointEventListener;

/**
 * One endpoint of an app, as Tyrus runs it. Tyrus tells this object of all the endpoint's sessions,
 * and it tells each session's {@link WebSocket}.
 */
public final class ServedEndpoint extends Endpoint {
  /** Tyrus makes a session and reports it in one call, with no room for an argument of ours. */
  private static final ThreadLocal<WebSocket> OPENING = new ThreadLocal<>();

  private final Endpoints all;
  private final Components components = new Components();
  private final Map<Session, WebSocket> sockets = new ConcurrentHashMap<>();
  private final AnnotatedEndpoint annotated;
  private final ServerEndpointConfig config;
  private final boolean madeByContainer;
  private final TyrusEndpointWrapper wrapper;
  private long declaredMessageSize;

  ServedEndpoint(Endpoints all, Class<?> type) throws DeploymentException {
    this(all, type, null);
  }

  ServedEndpoint(Endpoints all, ServerEndpointConfig config) throws DeploymentException {
    this(all, config.getEndpointClass(), config);
  }

  private ServedEndpoint(Endpoints all, Class<?> type, ServerEndpointConfig given)
      throws DeploymentException {
    this.all = all;
    annotated = given != null && Endpoint.class.isAssignableFrom(type) ? null : read(type);
    config = given != null ? given : (ServerEndpointConfig) annotated.getEndpointConfig();
    madeByContainer = leavesInstancesToUs(config.getConfigurator());
    wrapper =
        new TyrusEndpointWrapper(
            this,
            config,
            components,
            all.container(),
            "",
            null,
            new TyrusEndpointWrapper.SessionListener() {},
            null,
            null,
            false);
  }

  private AnnotatedEndpoint read(Class<?> type) throws DeploymentException {
    if (!type.isAnnotationPresent(ServerEndpoint.class)) {
      throw new DeploymentException(
          type.getName()
              + " is no endpoint. Annotate it with @ServerEndpoint, or extend Endpoint and add it"
              + " with a ServerEndpointConfig");
    }
    ErrorCollector errors = new ErrorCollector();
    AnnotatedEndpoint endpoint =
        AnnotatedEndpoint.fromClass(
            type, components, true, Integer.MAX_VALUE, errors, EndpointEventListener.NO_OP);
    if (!errors.isEmpty()) {
      throw errors.composeComprehensiveException();
    }
    for (Method method : type.getMethods()) {
      if (method.isAnnotationPresent(OnMessage.class)) {
        long size = method.getAnnotation(OnMessage.class).maxMessageSize();
        declaredMessageSize = Math.max(declaredMessageSize, size);
      }
    }
    return endpoint;
  }

  private static boolean leavesInstancesToUs(Configurator configurator) {
    try {
      Class<?> type = configurator.getClass();
      return type.getMethod("getEndpointInstance", Class.class).getDeclaringClass()
              == Configurator.class
          || type == configurator.getContainerDefaultConfigurator().getClass();
    } catch (NoSuchMethodException e) {
      throw new AssertionError(e);
    }
  }

  Endpoints all() {
    return all;
  }

  ServerEndpointConfig config() {
    return config;
  }

  TyrusEndpointWrapper wrapper() {
    return wrapper;
  }

  /** The largest maxMessageSize of its methods. */
  long declaredMessageSize() {
    return declaredMessageSize;
  }

  /** {@code connect} has Tyrus open the session of {@code socket}. */
  void open(WebSocket socket, Runnable connect) {
    OPENING.set(socket);
    try {
      connect.run();
    } finally {
      OPENING.remove();
    }
  }

  /** Makes the app's object for {@code session}. Null if that fails, which has then been logged. */
  Object instantiate(Session session) {
    return components.getInstance(config.getEndpointClass(), session, new ErrorCollector());
  }

  Endpoint callbacksOf(Object instance) {
    return annotated != null ? annotated : (Endpoint) instance;
  }

  /** Once nothing more will be called for {@code session}. {@code instance} may be null. */
  void forget(Session session, Object instance) {
    sockets.remove(session);
    components.forget(session);
    if (instance != null && madeByContainer) {
      all.app().instances().dispose(instance);
    }
  }

  @Override
  public void onOpen(Session session, EndpointConfig shared) {
    sockets.put(session, OPENING.get());
    OPENING.get().onOpen(session);
  }

  @Override
  public void onError(Session session, Throwable cause) {
    WebSocket socket = sockets.get(session);
    if (socket != null) {
      socket.onError(cause);
    }
  }

  @Override
  public void onClose(Session session, CloseReason reason) {
    WebSocket socket = sockets.get(session);
    if (socket != null) {
      socket.onClose(reason);
    }
  }

  /** Keeps each session's endpoint and coders. */
  private final class Components extends ComponentProviderService {
    Components() {
      super(createClient());
    }

    @Override
    public <T> Object getEndpointInstance(Class<T> type) {
      try {
        return madeByContainer
            ? all.app().instances().make(type)
            : Objects.requireNonNull(
                config.getConfigurator().getEndpointInstance(type), "The configurator gave null");
      } catch (Throwable failure) {
        // Tyrus would drop the cause.
        all.app().log().error("The endpoint " + type.getName() + " could not be made", failure);
        return null;
      }
    }

    @Override
    public void removeSession(Session session) {
      // A handler that has closed the session is still running, and would get a second endpoint.
    }

    void forget(Session session) {
      all.app().log().attempt(session, "a coder's destroy", () -> super.removeSession(session));
    }
  }
}
