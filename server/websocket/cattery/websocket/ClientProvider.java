package cattery.websocket;

import jakarta.websocket.ContainerProvider;
import jakarta.websocket.WebSocketContainer;
import org.glassfish.tyrus.client.ClientManager;

/** What {@link ContainerProvider#getWebSocketContainer} gives an app. */
public final class ClientProvider extends ContainerProvider {
  @Override
  public WebSocketContainer getContainer() {
    return ClientManager.createClient(ClientTransport.class.getName());
  }
}
