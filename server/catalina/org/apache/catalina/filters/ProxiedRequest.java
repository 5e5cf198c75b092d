package org.apache.catalina.filters;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A request with what a proxy says of its two ends. */
final class ProxiedRequest extends HttpServletRequestWrapper {
  String remoteAddr;
  String remoteHost;
  String scheme;
  boolean secure;
  String serverName;
  int serverPort;
  String localName;
  int localPort;

  private final Map<String, List<String>> replaced = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  ProxiedRequest(HttpServletRequest request) {
    super(request);
    remoteAddr = request.getRemoteAddr();
    remoteHost = request.getRemoteHost();
    scheme = request.getScheme();
    secure = request.isSecure();
    serverName = request.getServerName();
    serverPort = request.getServerPort();
    localName = request.getLocalName();
    localPort = request.getLocalPort();
  }

  /** An empty value removes the header. */
  void replaceHeader(String name, String value) {
    replaced.put(name, value.isEmpty() ? List.of() : List.of(value));
  }

  @Override
  public String getHeader(String name) {
    List<String> values = replaced.get(name);
    return values == null ? super.getHeader(name) : values.isEmpty() ? null : values.get(0);
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    List<String> values = replaced.get(name);
    return values == null ? super.getHeaders(name) : Collections.enumeration(values);
  }

  @Override
  public Enumeration<String> getHeaderNames() {
    List<String> names = Collections.list(super.getHeaderNames());
    names.removeIf(replaced::containsKey);
    replaced.keySet().stream().filter(name -> getHeader(name) != null).forEach(names::add);
    return Collections.enumeration(names);
  }

  @Override
  public StringBuffer getRequestURL() {
    StringBuffer url = new StringBuffer(scheme).append("://").append(serverName);
    if (serverPort != (secure ? 443 : 80)) {
      url.append(':').append(serverPort);
    }
    return url.append(getRequestURI());
  }

  @Override
  public String getRemoteAddr() {
    return remoteAddr;
  }

  @Override
  public String getRemoteHost() {
    return remoteHost;
  }

  @Override
  public String getScheme() {
    return scheme;
  }

  @Override
  public boolean isSecure() {
    return secure;
  }

  @Override
  public String getServerName() {
    return serverName;
  }

  @Override
  public int getServerPort() {
    return serverPort;
  }

  @Override
  public String getLocalName() {
    return localName;
  }

  @Override
  public int getLocalPort() {
    return localPort;
  }
}
