package org.apache.catalina.filters;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** Logs each request, and then its response's head, without the values that look like secrets. */
public class RequestDumperFilter extends ConfiguredFilter {
  private static final long serialVersionUID = 1;
  private static final Pattern SECRET =
      Pattern.compile("(?i)authorization|cookie|pass|pwd|secret|token|key|session|credential|csrf");

  // Not static, so that it is in the app's tree of loggers.
  private final transient Logger log = Logger.getLogger(RequestDumperFilter.class.getName());

  public RequestDumperFilter() {}

  @Override
  boolean configure(String name, String value) {
    return false;
  }

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!log.isLoggable(Level.INFO)) {
      chain.doFilter(request, response);
      return;
    }
    log.info(describe(request));
    chain.doFilter(request, response);
    StringBuilder dump = new StringBuilder("Response to request " + request.getRequestId());
    add(dump, "status", response.getStatus());
    add(dump, "contentType", response.getContentType());
    add(dump, "remoteUser", request.getRemoteUser());
    response.getHeaderNames().stream()
        .distinct()
        .forEach(name -> addNamed(dump, "header", name, response.getHeaders(name)));
    log.info(dump.toString());
  }

  private static String describe(HttpServletRequest request) {
    StringBuilder dump = new StringBuilder("Request " + request.getRequestId());
    add(dump, "method", request.getMethod());
    add(dump, "requestURI", request.getRequestURI());
    add(dump, "protocol", request.getProtocol());
    add(dump, "scheme", request.getScheme());
    add(dump, "serverName", request.getServerName());
    add(dump, "serverPort", request.getServerPort());
    add(dump, "contextPath", request.getContextPath());
    add(dump, "servletPath", request.getServletPath());
    add(dump, "pathInfo", request.getPathInfo());
    add(dump, "remoteAddr", request.getRemoteAddr());
    add(dump, "remoteUser", request.getRemoteUser());
    add(dump, "authType", request.getAuthType());
    add(dump, "characterEncoding", request.getCharacterEncoding());
    add(dump, "locale", request.getLocale());
    for (String name : Collections.list(request.getHeaderNames())) {
      addNamed(dump, "header", name, Collections.list(request.getHeaders(name)));
    }
    request
        .getParameterMap()
        .forEach((name, all) -> addNamed(dump, "parameter", name, List.of(all)));
    return dump.toString();
  }

  private static void addNamed(
      StringBuilder dump, String kind, String name, Iterable<String> values) {
    boolean secret = SECRET.matcher(name).find();
    add(dump, kind, name + "=" + (secret ? "(hidden)" : String.join(", ", values)));
  }

  private static void add(StringBuilder dump, String label, Object value) {
    String text = String.valueOf(value).replaceAll("(?i)(;jsessionid=)[^;/?]*", "$1(hidden)");
    dump.append("\n  ").append(label).append('=').append(text.replaceAll("\\p{Cc}", " "));
  }
}
