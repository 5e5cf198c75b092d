package cattery.servlet;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import jakarta.websocket.HandshakeResponse;
import jakarta.websocket.server.HandshakeRequest;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.glassfish.tyrus.core.RequestContext;
import org.glassfish.tyrus.spi.UpgradeRequest;

/**
 * Answers a request to open a WebSocket. It goes through the app's wrappers, as a servlet would.
 */
final class Handshake {
  private static final String VERSION = "13";
  private static final int UPGRADE_REQUIRED = 426;

  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private final Map<String, String> pathParameters;

  Handshake(
      HttpServletRequest request, HttpServletResponse response, Map<String, String> parameters) {
    this.request = request;
    this.response = response;
    pathParameters = parameters;
  }

  void answer(ServedEndpoint endpoint) throws IOException, ServletException {
    Cycle cycle = Request.beneath(request).cycle();
    String key = request.getHeader(HandshakeRequest.SEC_WEBSOCKET_KEY);
    if (cycle.request().head().version() != Head.Version.HTTP_1_1
        || items("Connection").stream().noneMatch("upgrade"::equalsIgnoreCase)
        || key == null
        || !key.matches("[A-Za-z0-9+/]{22}==")) {
      response.sendError(
          HttpServletResponse.SC_BAD_REQUEST,
          "A WebSocket handshake needs HTTP/1.1, Connection: Upgrade and a Sec-WebSocket-Key");
    } else if (!items(HandshakeRequest.SEC_WEBSOCKET_VERSION).contains(VERSION)) {
      response.setHeader(HandshakeRequest.SEC_WEBSOCKET_VERSION, VERSION);
      response.sendError(UPGRADE_REQUIRED, "This server speaks version 13 of WebSocket");
    } else if (!endpoint.config().getConfigurator().checkOrigin(request.getHeader("Origin"))) {
      response.sendError(HttpServletResponse.SC_FORBIDDEN);
    } else {
      accept(cycle, endpoint, key);
    }
  }

  private void accept(Cycle cycle, ServedEndpoint endpoint, String key) throws ServletException {
    cycle.requireUpgradable();
    ServerEndpointConfig config = copy(endpoint.config());
    String protocol =
        config
            .getConfigurator()
            .getNegotiatedSubprotocol(
                config.getSubprotocols(), items(HandshakeRequest.SEC_WEBSOCKET_PROTOCOL));
    Map<String, List<String>> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (protocol != null && !protocol.isEmpty()) {
      fields.put(HandshakeRequest.SEC_WEBSOCKET_PROTOCOL, new ArrayList<>(List.of(protocol)));
    }
    String query = request.getQueryString();
    config.getConfigurator().modifyHandshake(config, describe(query), () -> fields);

    fields.forEach((name, values) -> values.forEach(value -> response.addHeader(name, value)));
    response.setHeader("Upgrade", "websocket");
    response.setHeader("Connection", "upgrade");
    response.setHeader(HandshakeResponse.SEC_WEBSOCKET_ACCEPT, acceptance(key));
    HttpSession login = request.getUserPrincipal() == null ? null : request.getSession(false);
    // Tyrus adds the query to the session's URI itself.
    cycle.upgradeTo(new WebSocket(cycle, endpoint, config, describe(null), protocol, login));
  }

  /** Each connection has user properties of its own. */
  private static ServerEndpointConfig copy(ServerEndpointConfig shared) {
    ServerEndpointConfig own =
        ServerEndpointConfig.Builder.create(shared.getEndpointClass(), shared.getPath())
            .configurator(shared.getConfigurator())
            .subprotocols(shared.getSubprotocols())
            .extensions(shared.getExtensions())
            .encoders(shared.getEncoders())
            .decoders(shared.getDecoders())
            .build();
    own.getUserProperties().putAll(shared.getUserProperties());
    return own;
  }

  /** {@code queryInUri} may be null. */
  private RequestContext describe(String queryInUri) {
    Map<String, String[]> parameters = new HashMap<>(request.getParameterMap());
    pathParameters.forEach((name, value) -> parameters.put(name, new String[] {value}));
    String query = request.getQueryString();
    RequestContext context =
        RequestContext.Builder.create()
            .requestURI(uri(queryInUri))
            .queryString(query == null ? null : escape(query))
            .parameterMap(parameters)
            .secure(request.isSecure())
            .httpSession(request.getSession(false))
            .userPrincipal(request.getUserPrincipal())
            .isUserInRoleDelegate(request::isUserInRole)
            .remoteAddr(request.getRemoteAddr())
            .tyrusProperties(Map.of())
            .build();
    for (String name : Collections.list(request.getHeaderNames())) {
      context.getHeaders().put(name, List.copyOf(Collections.list(request.getHeaders(name))));
    }
    context.lock();
    return context;
  }

  private URI uri(String query) {
    String url = request.getRequestURL().toString().replaceFirst("^http", "ws");
    int path = url.indexOf('/', url.indexOf("//") + 2);
    try {
      return URI.create(
          url.substring(0, path)
              + escape(url.substring(path) + (query == null ? "" : "?" + query)));
    } catch (IllegalArgumentException e) {
      throw new BadRequest("The Host field cannot be part of a URI");
    }
  }

  /** Browsers send characters that java.net.URI refuses. */
  private static String escape(String text) {
    return Urls.escapeStrays(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"))
        .replace("[", "%5B")
        .replace("]", "%5D")
        .replace("#", "%23");
  }

  private List<String> items(String field) {
    return Collections.list(
            Objects.requireNonNullElse(request.getHeaders(field), Collections.emptyEnumeration()))
        .stream()
        .flatMap(value -> Arrays.stream(value.split(",")))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private static String acceptance(String key) {
    byte[] text = (key + UpgradeRequest.SERVER_KEY_HASH).getBytes(StandardCharsets.US_ASCII);
    try {
      return Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-1").digest(text));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
