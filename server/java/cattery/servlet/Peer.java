package cattery.servlet;

import jakarta.servlet.ServletConnection;

/**
 * The connection that a request came on, and who asked for which server. A trusted proxy has the
 * last word on the remote and the server's address.
 *
 * @param httpsPort where a redirect to HTTPS leads; 0 if nowhere
 * @param encrypted whether this connection is, whatever a proxy's was
 * @param streamId 0 unless it is HTTP/2
 */
record Peer(
    long id,
    String remoteAddress,
    int remotePort,
    String serverName,
    int serverPort,
    String localAddress,
    int localPort,
    int httpsPort,
    boolean encrypted,
    int streamId,
    Head.Version version)
    implements ServletConnection {

  static Peer of(long exchange, Head head) {
    Unpacker in = new Unpacker(Exchange.peer(exchange));
    return new Peer(
        in.nextLong(),
        in.nextText(),
        in.nextInt(),
        in.nextText(),
        in.nextInt(),
        in.nextText(),
        in.nextInt(),
        in.nextInt(),
        in.nextBoolean(),
        in.nextInt(),
        head.version());
  }

  @Override
  public String getConnectionId() {
    return Long.toString(id);
  }

  @Override
  public String getProtocol() {
    return switch (version) {
      case HTTP_1_0 -> "http/1.0";
      case HTTP_1_1 -> "http/1.1";
      case HTTP_2 -> encrypted ? "h2" : "h2c";
    };
  }

  @Override
  public String getProtocolConnectionId() {
    return "";
  }

  @Override
  public boolean isSecure() {
    return encrypted;
  }
}
