package org.apache.tomcat.websocket.server;

/**
 * Only a name: Spring 5 looks for it to learn that the container is a {@link WsServerContainer}.
 */
public final class WsHttpUpgradeHandler {
  private WsHttpUpgradeHandler() {}
}
