package journal;

import java.io.IOException;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.config.annotation.EnableWebSocket;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.TextWebSocketHandler;

/** Answers each message with who sent it and how many notes there are. */
@Configuration
@EnableWebSocket
class CountSocket extends TextWebSocketHandler implements WebSocketConfigurer {
  private final Notes notes;

  CountSocket(Notes notes) {
    this.notes = notes;
  }

  @Override
  public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
    registry.addHandler(this, "/count");
  }

  @Override
  protected void handleTextMessage(WebSocketSession session, TextMessage message)
      throws IOException {
    String user = session.getPrincipal().getName();
    session.sendMessage(new TextMessage(user + ": " + message.getPayload() + notes.count()));
  }
}
