package org.apache.tomcat.websocket.server;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.util.Map;
import org.glassfish.tyrus.core.ExecutorServiceProvider;

/**
 * The name under which Spring before 7 casts an app's container, if it takes the server for Tomcat.
 * It does so whenever a WAR bundles tomcat-embed-websocket, and Spring 5 knows no standard way.
 */
public abstract class WsServerContainer extends ExecutorServiceProvider implements ServerContainer {
  protected WsServerContainer() {}

  /** What upgradeHttpToWebSocket was called before it became part of the API. */
  public final void doUpgrade(
      HttpServletRequest request,
      HttpServletResponse response,
      ServerEndpointConfig config,
      Map<String, String> pathParameters)
      throws ServletException, IOException {
    try {
      upgradeHttpToWebSocket(request, response, config, pathParameters);
    } catch (DeploymentException e) {
      throw new ServletException(e.getMessage(), e);
    }
  }
}
