package cattery.servlet;

import jakarta.servlet.ServletConnection;

/** The connection that a request came on. */
record Peer(
    long id,
    String remoteAddress,
    int remotePort,
    String localAddress,
    int localPort,
    boolean http10)
    implements ServletConnection {

  static Peer of(long exchange, Head head) {
    Unpacker in = new Unpacker(Exchange.peer(exchange));
    return new Peer(
        in.nextLong(), in.nextText(), in.nextInt(), in.nextText(), in.nextInt(), head.http10());
  }

  @Override
  public String getConnectionId() {
    return Long.toString(id);
  }

  @Override
  public String getProtocol() {
    return http10 ? "http/1.0" : "http/1.1";
  }

  @Override
  public String getProtocolConnectionId() {
    return "";
  }

  @Override
  public boolean isSecure() {
    return false;
  }
}
