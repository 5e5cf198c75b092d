package cattery.websocket;

import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCodes;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.glassfish.tyrus.core.TyrusUpgradeResponse;
import org.glassfish.tyrus.core.Utils;
import org.glassfish.tyrus.spi.ClientEngine;
import org.glassfish.tyrus.spi.ClientEngine.ClientUpgradeInfo;
import org.glassfish.tyrus.spi.ClientEngine.ClientUpgradeStatus;
import org.glassfish.tyrus.spi.CompletionHandler;
import org.glassfish.tyrus.spi.Connection;
import org.glassfish.tyrus.spi.UpgradeRequest;
import org.glassfish.tyrus.spi.UpgradeResponse;
import org.glassfish.tyrus.spi.Writer;

/**
 * A connection that an app has opened. It has a thread of its own to read, and ends with the app.
 */
public final class ClientSocket extends Writer {
  private static final int HANDSHAKE_MILLIS = 30_000;
  private static final int MAX_HEAD_SIZE = 64 << 10;
  private static final int PIECE_SIZE = 16 << 10;
  private static final long STOP_MILLIS = 2_000;
  private static final Set<ClientSocket> OPEN = ConcurrentHashMap.newKeySet();

  private final ClassLoader owner = Thread.currentThread().getContextClassLoader();
  private final Object writing = new Object();
  private final Socket plain;
  private Socket socket;
  private InputStream input;
  private Connection connection;
  private Thread reader;
  private volatile boolean stopping;

  private ClientSocket(Socket plain) {
    this.plain = plain;
    socket = plain;
  }

  /** Returns whether the server asked for another request. {@code tls} may be null. */
  static boolean attempt(SSLContext tls, ClientEngine engine) throws IOException {
    UpgradeRequest request = engine.createUpgradeRequest(() -> {});
    if (request == null) {
      return false; // The engine has told the caller why.
    }
    URI uri = request.getRequestURI();
    Proxy proxy = proxyFor(uri);
    ClientSocket client = new ClientSocket(new Socket(proxy));
    try {
      client.connect(uri, proxy, tls);
      client.socket.getOutputStream().write(format(request));
      ClientUpgradeInfo outcome = engine.processResponse(client.readResponse(), client, r -> {});
      if (outcome.getUpgradeStatus() == ClientUpgradeStatus.SUCCESS) {
        client.startReading(outcome.createConnection());
      }
      return outcome.getUpgradeStatus() == ClientUpgradeStatus.ANOTHER_UPGRADE_REQUEST_REQUIRED;
    } finally {
      if (client.reader == null) {
        client.close();
      }
    }
  }

  /** Closes the connections of the app that has {@code loader}, and waits for their threads. */
  public static void closeAll(ClassLoader loader) throws InterruptedException {
    for (ClientSocket client : OPEN) {
      if (client.owner == loader) {
        client.stop();
      }
    }
  }

  private static Proxy proxyFor(URI uri) {
    ProxySelector selector = ProxySelector.getDefault();
    URI asHttp = URI.create(uri.toString().replaceFirst("ws", "http"));
    return selector == null ? Proxy.NO_PROXY : selector.select(asHttp).get(0);
  }

  private void connect(URI uri, Proxy proxy, SSLContext tls) throws IOException {
    String host = uri.getHost();
    int port = Utils.getWsPort(uri);
    plain.connect(
        proxy.type() == Proxy.Type.DIRECT
            ? new InetSocketAddress(host, port)
            : InetSocketAddress.createUnresolved(host, port),
        HANDSHAKE_MILLIS);
    plain.setTcpNoDelay(true);
    plain.setSoTimeout(HANDSHAKE_MILLIS);
    if (uri.getScheme().equals("wss")) {
      SSLSocketFactory factory =
          tls != null ? tls.getSocketFactory() : (SSLSocketFactory) SSLSocketFactory.getDefault();
      SSLSocket secure = (SSLSocket) factory.createSocket(plain, host, port, true);
      SSLParameters parameters = secure.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      secure.setSSLParameters(parameters);
      socket = secure;
    }
    input = new BufferedInputStream(socket.getInputStream());
  }

  private static byte[] format(UpgradeRequest request) {
    URI uri = URI.create(request.getRequestURI().toASCIIString());
    List<String> lines = new ArrayList<>();
    lines.add(
        "GET "
            + (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath())
            + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery())
            + " HTTP/1.1");
    request.getHeaders().keySet().forEach(name -> lines.add(name + ": " + request.getHeader(name)));
    lines.replaceAll(line -> line.replace('\r', ' ').replace('\n', ' '));
    return (String.join("\r\n", lines) + "\r\n\r\n").getBytes(StandardCharsets.ISO_8859_1);
  }

  private UpgradeResponse readResponse() throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = input.read();
      if (next < 0 || head.length() == MAX_HEAD_SIZE) {
        throw new IOException("The server did not answer the WebSocket handshake");
      }
      head.append((char) next);
    }
    String[] lines = head.toString().split("\r\n");
    if (lines.length == 0 || !lines[0].matches("HTTP/1\\.[01] \\d{3}( .*)?")) {
      throw new IOException("The server's answer to the WebSocket handshake is not HTTP");
    }
    UpgradeResponse response = new TyrusUpgradeResponse();
    response.setStatus(Integer.parseInt(lines[0].split(" ")[1]));
    for (String line : List.of(lines).subList(1, lines.length)) {
      String[] field = line.split(":", 2);
      response
          .getHeaders()
          .computeIfAbsent(field[0], name -> new ArrayList<>())
          .add(field.length == 2 ? field[1].strip() : "");
    }
    return response;
  }

  private void startReading(Connection opened) {
    connection = opened;
    reader = new Thread(this::read, "cattery-websocket-client");
    reader.setDaemon(true);
    OPEN.add(this);
    reader.start();
  }

  private void read() {
    String cause = "The server closed the connection";
    try {
      plain.setSoTimeout(0);
      byte[] piece = new byte[PIECE_SIZE];
      for (int count = input.read(piece); count >= 0; count = input.read(piece)) {
        connection.getReadHandler().handle(ByteBuffer.wrap(piece, 0, count));
      }
    } catch (IOException e) {
      cause = "The connection failed";
    } finally {
      OPEN.remove(this);
      connection.close(new CloseReason(CloseCodes.CLOSED_ABNORMALLY, cause));
    }
  }

  /** The farewell has a thread of its own, since a server that takes nothing would block it. */
  private void stop() throws InterruptedException {
    CloseReason reason = new CloseReason(CloseCodes.GOING_AWAY, "The app is stopping");
    Thread farewell = new Thread(() -> connection.close(reason), reader.getName());
    stopping = true; // Tyrus closes the socket before it writes the close frame.
    farewell.start();
    farewell.join(STOP_MILLIS);
    stopping = false;
    close();
    farewell.join(STOP_MILLIS);
    reader.join(STOP_MILLIS);
  }

  @Override
  public void write(ByteBuffer frame, CompletionHandler<ByteBuffer> handler) {
    try {
      synchronized (writing) {
        socket
            .getOutputStream()
            .write(frame.array(), frame.arrayOffset() + frame.position(), frame.remaining());
      }
    } catch (IOException e) {
      handler.failed(e);
      return;
    }
    handler.completed(frame);
  }

  @Override
  public void close() {
    try {
      if (!stopping) {
        plain.close();
      }
    } catch (IOException e) {
      // It is closed all the same.
    }
  }
}
