package cattery.websocket;

import jakarta.websocket.ClientEndpointConfig;
import java.io.IOException;
import java.util.Map;
import org.glassfish.tyrus.spi.ClientContainer;
import org.glassfish.tyrus.spi.ClientEngine;

/**
 * Connects Tyrus's client. Its own transports share threads between all apps, which would run an
 * app's handlers under a foreign context loader and outlive the app.
 */
public final class ClientTransport implements ClientContainer {
  @Override
  public void openClientSocket(
      ClientEndpointConfig config, Map<String, Object> properties, ClientEngine engine)
      throws IOException {
    boolean again = true;
    while (again) {
      again = ClientSocket.attempt(config.getSSLContext(), engine);
    }
  }
}
