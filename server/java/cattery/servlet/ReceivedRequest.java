package cattery.servlet;

import jakarta.servlet.ServletConnection;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The part of a request that no dispatch changes: its header fields and its connection. */
public abstract sealed class ReceivedRequest implements HttpServletRequest permits Request {
  final Cycle cycle;
  private Head head;
  private Cookie[] cookies;
  private Peer peer;

  ReceivedRequest(Cycle cycle, Head head) {
    this.cycle = cycle;
    this.head = head;
  }

  Head head() {
    cycle.requireLive();
    return head;
  }

  void setHead(Head head) {
    this.head = head;
  }

  /** Where a redirect to HTTPS leads; 0 if the server has no such port. */
  int httpsPort() {
    return peer().httpsPort();
  }

  private Peer peer() {
    cycle.requireLive();
    if (peer == null) {
      peer = Peer.of(cycle.id(), head);
    }
    return peer;
  }

  @Override
  public String getProtocol() {
    return head().version().text;
  }

  @Override
  public String getScheme() {
    return isSecure() ? "https" : "http";
  }

  @Override
  public boolean isSecure() {
    return head().secure();
  }

  @Override
  public String getServerName() {
    return peer().serverName();
  }

  @Override
  public int getServerPort() {
    return peer().serverPort();
  }

  @Override
  public String getHeader(String name) {
    return head().headers().first(name);
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    return Collections.enumeration(head().headers().all(name));
  }

  @Override
  public Enumeration<String> getHeaderNames() {
    return Collections.enumeration(head().headers().names());
  }

  @Override
  public int getIntHeader(String name) {
    String value = getHeader(name);
    return value == null ? -1 : Integer.parseInt(value);
  }

  @Override
  public long getDateHeader(String name) {
    String value = getHeader(name);
    return value == null ? -1 : HttpDates.parse(value);
  }

  @Override
  public Cookie[] getCookies() {
    cycle.requireLive();
    if (cookies == null) {
      cookies = Cookies.parse(cycle.id());
    }
    return cookies.length == 0 ? null : cookies;
  }

  @Override
  public Locale getLocale() {
    return head().locales().get(0);
  }

  @Override
  public Enumeration<Locale> getLocales() {
    return Collections.enumeration(head().locales());
  }

  @Override
  public boolean isTrailerFieldsReady() {
    return !head().mayHaveTrailers() || cycle.request().content().body().trailers() != null;
  }

  @Override
  public Map<String, String> getTrailerFields() {
    Map<String, String> fields = new HashMap<>();
    if (head().mayHaveTrailers()) {
      byte[] wire = cycle.request().content().body().trailers();
      if (wire == null) {
        throw new IllegalStateException("The trailer fields follow the body. Read all of it first");
      }
      HeaderBlock block = new HeaderBlock(wire, 0, wire.length, StandardCharsets.ISO_8859_1);
      for (String name : block.names()) {
        fields.put(name.toLowerCase(Locale.ROOT), String.join(",", block.all(name)));
      }
    }
    return fields;
  }

  @Override
  public String getContentType() {
    return getHeader("Content-Type");
  }

  @Override
  public int getContentLength() {
    return getContentLengthLong() > Integer.MAX_VALUE ? -1 : (int) getContentLengthLong();
  }

  @Override
  public long getContentLengthLong() {
    return head().contentLength();
  }

  @Override
  public String getRemoteAddr() {
    return peer().remoteAddress();
  }

  @Override
  public String getRemoteHost() {
    return getRemoteAddr();
  }

  @Override
  public int getRemotePort() {
    return peer().remotePort();
  }

  @Override
  public String getLocalAddr() {
    return peer().localAddress();
  }

  @Override
  public String getLocalName() {
    return getLocalAddr();
  }

  @Override
  public int getLocalPort() {
    return peer().localPort();
  }

  @Override
  public ServletConnection getServletConnection() {
    return peer();
  }

  @Override
  public String getRequestId() {
    return Long.toString(cycle.id());
  }

  @Override
  public String getProtocolRequestId() {
    return head().version() == Head.Version.HTTP_2 ? Integer.toString(peer().streamId()) : "";
  }
}
