package cattery.servlet;

import jakarta.servlet.http.HttpSession;
import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCodes;
import jakarta.websocket.Endpoint;
import jakarta.websocket.Session;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.glassfish.tyrus.core.DebugContext;
import org.glassfish.tyrus.core.ProtocolHandler;
import org.glassfish.tyrus.core.RequestContext;
import org.glassfish.tyrus.core.TyrusSession;
import org.glassfish.tyrus.core.TyrusWebSocket;
import org.glassfish.tyrus.core.Version;
import org.glassfish.tyrus.core.WebSocketException;

/**
 * One WebSocket, between the host and Tyrus. The attending thread reads and runs the app's message
 * handlers. Any thread may send or close.
 */
final class WebSocket extends Upgraded {
  private static final int PIECE_SIZE = 16 << 10;
  private static final int MAX_CLOSE_CODE = 4999;

  private final ServedEndpoint endpoint;
  private final ServerEndpointConfig config;
  private final String protocol;
  private final HttpSession login;
  private final ProtocolHandler handler = Version.DRAFT17.createHandler(false, null);
  private final TyrusWebSocket socket;
  private final FrameWriter writer = new FrameWriter(this);
  private final Watch input;
  private RequestContext request;
  private FrameReader reader;
  private Object instance;
  private boolean deaf;
  private volatile Session session;
  private volatile Endpoint callbacks;
  private volatile boolean opened;
  private volatile boolean toldOfClose;
  private volatile boolean closedAbnormally;
  private volatile CloseReason wantedClose;

  /** {@code login} is the session of a logged-in user, or null. */
  WebSocket(
      Cycle cycle,
      ServedEndpoint endpoint,
      ServerEndpointConfig config,
      RequestContext request,
      String protocol,
      HttpSession login) {
    super(cycle.app(), cycle.id());
    this.endpoint = endpoint;
    this.config = config;
    this.request = request;
    this.protocol = protocol;
    this.login = login;
    input = new Watch(id, false, this::wake);
    handler.setWriter(writer);
    socket = new Closer();
  }

  @Override
  void open() {
    if (login != null) {
      endpoint.all().logins().add(login, this);
    }
    endpoint.open(
        this, () -> socket.onConnect(request, protocol, List.of(), null, new DebugContext()));
    request = null; // It refers to the whole HTTP request.
    opened = true;
    if (wantedClose != null) {
      socket.close(wantedClose);
    }
  }

  @Override
  boolean step() {
    if (writer.isClosed()) {
      endpoint.forget(session, instance);
      if (login != null) {
        endpoint.all().logins().remove(login, this);
      }
      release();
    } else if (deaf) {
      return false; // Another thread is closing it.
    } else if (writer.hasFailed()) {
      giveUp(new CloseReason(CloseCodes.CLOSED_ABNORMALLY, "A message could not be sent"));
    } else if (!writer.isSwamped() && input.isReady()) {
      read();
    } else {
      return false;
    }
    return true;
  }

  @Override
  void retire(boolean replaced) {
    closeSoon(
        replaced
            ? new CloseReason(CloseCodes.SERVICE_RESTART, "The app has been redeployed")
            : new CloseReason(CloseCodes.GOING_AWAY, "The app is stopping"));
  }

  /** On another thread, and not the attending one, which a handler may keep for long. */
  void closeSoon(CloseReason reason) {
    wantedClose = reason;
    if (opened) {
      app.background().execute(() -> socket.close(reason));
    }
  }

  /** 0 or less if there is none. */
  long sendTimeout() {
    try {
      return session.getAsyncRemote().getSendTimeout();
    } catch (IllegalStateException closed) {
      return 0;
    }
  }

  void onOpen(Session opening) {
    session = opening;
    session.getUserProperties().putAll(config.getUserProperties());
    reader =
        new FrameReader(
            (TyrusSession) session,
            endpoint.declaredMessageSize(),
            frame -> handler.process(frame, socket));
    instance = endpoint.instantiate(session);
    if (instance == null) {
      giveUp(new CloseReason(CloseCodes.UNEXPECTED_CONDITION, null));
      return;
    }
    callbacks = endpoint.callbacksOf(instance);
    callbacks.onOpen(session, config);
  }

  void onError(Throwable cause) {
    app.log().attempt(instance, "onError", () -> callbacks.onError(session, cause));
  }

  void onClose(CloseReason reason) {
    toldOfClose = true;
    if (callbacks != null) {
      callbacks.onClose(
          session,
          closedAbnormally && reason.getCloseCode() == CloseCodes.GOING_AWAY
              ? new CloseReason(CloseCodes.CLOSED_ABNORMALLY, reason.getReasonPhrase())
              : reason);
    }
  }

  private void read() {
    try {
      byte[] piece = new byte[Math.max(1, Math.min(PIECE_SIZE, Exchange.available(id)))];
      int count = Exchange.read(id, piece, 0, piece.length);
      if (count < 0) {
        giveUp(new CloseReason(CloseCodes.CLOSED_ABNORMALLY, "The client has gone"));
      } else {
        reader.feed(ByteBuffer.wrap(piece, 0, count));
      }
    } catch (IOException e) {
      giveUp(new CloseReason(CloseCodes.CLOSED_ABNORMALLY, "The connection has failed"));
    } catch (WebSocketException breach) {
      giveUp(breach.getCloseReason());
    } catch (RuntimeException e) {
      // Tyrus throws if it answers a ping while another thread closes the session.
      if (session.isOpen()) {
        app.log().error("A WebSocket of " + config.getPath() + " failed", e);
      }
      giveUp(new CloseReason(CloseCodes.UNEXPECTED_CONDITION, null));
    }
  }

  private void giveUp(CloseReason reason) {
    deaf = true;
    socket.close(reason);
  }

  /** Corrects the codes that Tyrus sends. */
  private final class Closer extends TyrusWebSocket {
    Closer() {
      super(handler, endpoint.wrapper());
    }

    @Override
    public void close(int code, String reason) {
      if (toldOfClose) {
        return; // The app's onClose closes it again, which would replace the client's code.
      }
      if (code < CloseCodes.NORMAL_CLOSURE.getCode() || code > MAX_CLOSE_CODE) {
        // Tyrus would throw half way, and leave the socket open for good.
        super.close(CloseCodes.UNEXPECTED_CONDITION.getCode(), reason);
        return;
      }
      // An idle client would hear of a normal closure, after which few reconnect.
      boolean abnormal = code == CloseCodes.CLOSED_ABNORMALLY.getCode();
      closedAbnormally |= abnormal;
      super.close(abnormal ? CloseCodes.GOING_AWAY.getCode() : code, reason);
    }
  }
}
