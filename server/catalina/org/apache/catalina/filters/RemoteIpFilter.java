package org.apache.catalina.filters;

import cattery.catalina.Networks;
import cattery.catalina.Values;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Shows the app a request as the client sent it to a proxy, if that proxy is trusted. */
public class RemoteIpFilter extends ConfiguredFilter {
  private static final long serialVersionUID = 1;

  /** The container reads it, to mark the session's cookie as secure. */
  private static final String SECURE = "org.apache.catalina.filters.RemoteIpFilter.secure";

  private transient Predicate<String> internal =
      proxies(
          "10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 169.254.0.0/16, 100.64.0.0/10, 127.0.0.0/8,"
              + " ::1/128, fe80::/10, fc00::/7");
  private transient Predicate<String> trusted = proxies(null);
  private String remoteIpHeader = "X-Forwarded-For";
  private String proxiesHeader = "X-Forwarded-By";
  private String protocolHeader = "X-Forwarded-Proto";
  private String httpsValue = "https";
  private String hostHeader;
  private String portHeader;
  private int httpPort = 80;
  private int httpsPort = 443;
  private boolean changeLocalName;
  private boolean changeLocalPort;
  private boolean setsAttributes = true;
  private boolean looksUp;

  public RemoteIpFilter() {}

  public void setInternalProxies(String rule) {
    internal = proxies(rule);
  }

  public void setTrustedProxies(String rule) {
    trusted = proxies(rule);
  }

  public void setRemoteIpHeader(String name) {
    remoteIpHeader = name;
  }

  public void setProxiesHeader(String name) {
    proxiesHeader = name;
  }

  public void setProtocolHeader(String name) {
    protocolHeader = name;
  }

  public void setProtocolHeaderHttpsValue(String value) {
    httpsValue = value;
  }

  public void setHostHeader(String name) {
    hostHeader = name;
  }

  public void setPortHeader(String name) {
    portHeader = name;
  }

  public void setHttpServerPort(int port) {
    httpPort = port;
  }

  public void setHttpsServerPort(int port) {
    httpsPort = port;
  }

  public void setChangeLocalName(boolean change) {
    changeLocalName = change;
  }

  public void setChangeLocalPort(boolean change) {
    changeLocalPort = change;
  }

  public void setRequestAttributesEnabled(boolean enabled) {
    setsAttributes = enabled;
  }

  public void setEnableLookups(boolean enabled) {
    looksUp = enabled;
  }

  /** A rule with a slash is a list of networks, and any other a regular expression. */
  private static Predicate<String> proxies(String rule) {
    if (rule == null || rule.isEmpty() || rule.contains("/")) {
      return new Networks(rule)::contains;
    }
    return RemoteAddrFilter.matching(rule);
  }

  @Override
  boolean configure(String name, String value) {
    switch (name) {
      case "internalProxies" -> setInternalProxies(value);
      case "trustedProxies" -> setTrustedProxies(value);
      case "remoteIpHeader" -> setRemoteIpHeader(value);
      case "proxiesHeader", "remoteIpProxiesHeader" -> setProxiesHeader(value);
      case "protocolHeader" -> setProtocolHeader(value);
      case "protocolHeaderHttpsValue" -> setProtocolHeaderHttpsValue(value);
      case "hostHeader" -> setHostHeader(value);
      case "portHeader" -> setPortHeader(value);
      case "httpServerPort" -> setHttpServerPort(Values.number(value));
      case "httpsServerPort" -> setHttpsServerPort(Values.number(value));
      case "changeLocalName" -> setChangeLocalName(Values.flag(value));
      case "changeLocalPort" -> setChangeLocalPort(Values.flag(value));
      case "requestAttributesEnabled" -> setRequestAttributesEnabled(Values.flag(value));
      case "enableLookups" -> setEnableLookups(Values.flag(value));
      default -> {
        return false;
      }
    }
    return true;
  }

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest shown = request;
    if (internal.or(trusted).test(request.getRemoteAddr())) {
      ProxiedRequest proxied = new ProxiedRequest(request);
      findClient(proxied);
      findServer(proxied);
      request.setAttribute(SECURE, proxied.isSecure());
      request.setAttribute("org.apache.tomcat.request.forwarded", true);
      shown = proxied;
    }
    if (setsAttributes) {
      String log = "org.apache.catalina.AccessLog.";
      request.setAttribute("org.apache.tomcat.remoteAddr", shown.getRemoteAddr());
      request.setAttribute(log + "RemoteAddr", shown.getRemoteAddr());
      request.setAttribute(log + "RemoteHost", shown.getRemoteHost());
      request.setAttribute(log + "Protocol", shown.getProtocol());
      request.setAttribute(log + "ServerName", shown.getServerName());
      request.setAttribute(log + "ServerPort", shown.getServerPort());
    }
    chain.doFilter(shown, response);
  }

  /** Walks back from the nearest hop. What precedes the first untrusted one may be made up. */
  private void findClient(ProxiedRequest request) {
    Deque<String> hops = new ArrayDeque<>(items(request, remoteIpHeader));
    if (hops.isEmpty()) {
      return;
    }
    Deque<String> proxies = new ArrayDeque<>();
    String client = request.getRemoteAddr();
    while (!hops.isEmpty() && internal.or(trusted).test(client)) {
      if (!internal.test(client)) {
        proxies.addFirst(client);
      }
      client = hops.removeLast();
    }
    InetAddress address = looksUp ? Networks.address(client) : null;
    request.remoteAddr = client;
    request.remoteHost = address == null ? client : address.getCanonicalHostName();
    request.replaceHeader(remoteIpHeader, String.join(",", hops));
    request.replaceHeader(proxiesHeader, String.join(",", proxies));
  }

  private void findServer(ProxiedRequest request) {
    List<String> protocols = items(request, protocolHeader);
    if (!protocols.isEmpty()) {
      request.secure = protocols.stream().allMatch(httpsValue::equalsIgnoreCase);
      request.scheme = request.secure ? "https" : "http";
      List<String> ports = items(request, portHeader);
      request.serverPort =
          ports.size() == 1 && ports.get(0).matches("\\d{1,5}")
              ? Integer.parseInt(ports.get(0))
              : request.secure ? httpsPort : httpPort;
      if (changeLocalPort) {
        request.localPort = request.serverPort;
      }
    }
    List<String> hosts = items(request, hostHeader);
    if (hosts.size() == 1 && hosts.get(0).matches("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d+)?")) {
      request.serverName = hosts.get(0).replaceFirst(":\\d+$", "");
      if (changeLocalName) {
        request.localName = request.serverName;
      }
    }
  }

  private static List<String> items(HttpServletRequest request, String header) {
    return header == null
        ? List.of()
        : Values.list(String.join(",", Collections.list(request.getHeaders(header))));
  }
}
