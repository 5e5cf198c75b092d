package cattery.servlet;

import cattery.websocket.ClientProvider;
import cattery.websocket.ClientSocket;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.ClientEndpointConfig;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.Endpoint;
import jakarta.websocket.Extension;
import jakarta.websocket.Session;
import jakarta.websocket.WebSocketContainer;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.tomcat.websocket.server.WsServerContainer;

/**
 * The ServerContainer that every app has. It is only a few settings until the app adds an endpoint,
 * so an app without WebSockets loads next to nothing of Tyrus. Any thread may use it.
 */
public final class WebSockets extends WsServerContainer {
  private static final String PARAMETERS = "org.apache.tomcat.websocket.";
  private static final int DEFAULT_BUFFER_SIZE = 8192;

  private final Application app;
  private volatile Endpoints endpoints;
  private volatile int textBufferSize;
  private volatile int binaryBufferSize;
  private volatile long idleTimeout;
  private volatile long sendTimeout = -1;

  WebSockets(Application app) {
    this.app = app;
  }

  /** Before the app's initializers. {@code scanned} is null if the scan found nothing. */
  void start(Set<Class<?>> scanned) throws ServletException {
    textBufferSize = bufferSize("textBufferSize");
    binaryBufferSize = bufferSize("binaryBufferSize");
    app.context().setAttribute(ServerContainer.class.getName(), this);
    try {
      if (scanned != null) {
        endpoints().addScanned(scanned);
      }
    } catch (DeploymentException e) {
      throw new ServletException(e.getMessage(), e.getCause());
    }
  }

  /** At the end of a filter chain. Returns whether it has taken the request, as a handshake. */
  boolean takes(Cycle cycle, ServletRequest request, ServletResponse response)
      throws IOException, ServletException {
    if (endpoints == null || !"websocket".equalsIgnoreCase(cycle.request().getHeader("Upgrade"))) {
      return false;
    }
    DispatcherType type = cycle.request().getDispatcherType();
    return (type == DispatcherType.REQUEST || type == DispatcherType.FORWARD)
        && request instanceof HttpServletRequest httpRequest
        && response instanceof HttpServletResponse httpResponse
        && endpoints.take(httpRequest, httpResponse);
  }

  /** Once the app's code has had its chance to close the connections that it opened. */
  void stop() {
    app.log().attempt(this, "stop", () -> ClientSocket.closeAll(app.loader()));
  }

  private int bufferSize(String name) throws ServletException {
    String text = app.context().getInitParameter(PARAMETERS + name);
    if (text != null && !text.strip().matches("[1-9]\\d{0,8}")) {
      throw new ServletException(
          "The context parameter %s%s is \"%s\". Write a positive number, such as 65536"
              .formatted(PARAMETERS, name, text));
    }
    return text == null ? DEFAULT_BUFFER_SIZE : Integer.parseInt(text.strip());
  }

  /** Closes those of logged-in users whose sessions have ended at another server. */
  void closeOrphans() {
    Endpoints all = endpoints;
    if (all != null) {
      all.logins().closeOrphans();
    }
  }

  private synchronized Endpoints endpoints() {
    if (endpoints == null) {
      endpoints = new Endpoints(app, this);
    }
    return endpoints;
  }

  private WebSocketContainer client() {
    WebSocketContainer client = new ClientProvider().getContainer();
    client.setDefaultMaxTextMessageBufferSize(textBufferSize);
    client.setDefaultMaxBinaryMessageBufferSize(binaryBufferSize);
    client.setDefaultMaxSessionIdleTimeout(idleTimeout);
    return client;
  }

  @Override
  public void addEndpoint(Class<?> type) throws DeploymentException {
    endpoints().add(type, false);
  }

  @Override
  public void addEndpoint(ServerEndpointConfig config) throws DeploymentException {
    endpoints().add(config);
  }

  @Override
  public void upgradeHttpToWebSocket(
      Object request, Object response, ServerEndpointConfig config, Map<String, String> parameters)
      throws IOException, DeploymentException {
    try {
      new Handshake((HttpServletRequest) request, (HttpServletResponse) response, parameters)
          .answer(new ServedEndpoint(endpoints(), config));
    } catch (ServletException e) {
      throw new DeploymentException(e.getMessage(), e);
    }
  }

  @Override
  public Session connectToServer(Object endpoint, URI uri) throws DeploymentException, IOException {
    return client().connectToServer(endpoint, uri);
  }

  @Override
  public Session connectToServer(Class<?> type, URI uri) throws DeploymentException, IOException {
    return client().connectToServer(type, uri);
  }

  @Override
  public Session connectToServer(Endpoint endpoint, ClientEndpointConfig config, URI uri)
      throws DeploymentException, IOException {
    return client().connectToServer(endpoint, config, uri);
  }

  @Override
  public Session connectToServer(
      Class<? extends Endpoint> type, ClientEndpointConfig config, URI uri)
      throws DeploymentException, IOException {
    return client().connectToServer(type, config, uri);
  }

  @Override
  public long getDefaultAsyncSendTimeout() {
    return sendTimeout;
  }

  @Override
  public void setAsyncSendTimeout(long millis) {
    sendTimeout = millis;
  }

  @Override
  public long getDefaultMaxSessionIdleTimeout() {
    return idleTimeout;
  }

  @Override
  public void setDefaultMaxSessionIdleTimeout(long millis) {
    idleTimeout = millis;
  }

  @Override
  public int getDefaultMaxBinaryMessageBufferSize() {
    return binaryBufferSize;
  }

  @Override
  public void setDefaultMaxBinaryMessageBufferSize(int bytes) {
    binaryBufferSize = bytes;
  }

  @Override
  public int getDefaultMaxTextMessageBufferSize() {
    return textBufferSize;
  }

  @Override
  public void setDefaultMaxTextMessageBufferSize(int characters) {
    textBufferSize = characters;
  }

  @Override
  public Set<Extension> getInstalledExtensions() {
    return Set.of();
  }

  @Override
  public ExecutorService getExecutorService() {
    return getScheduledExecutorService();
  }

  @Override
  public ScheduledExecutorService getScheduledExecutorService() {
    return endpoints.timers();
  }
}
