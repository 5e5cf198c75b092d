package org.apache.catalina.filters;

import cattery.catalina.Values;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Answers for one cross-origin policy, and refuses the requests that break it. */
public class CorsFilter extends ConfiguredFilter {
  private static final long serialVersionUID = 1;
  private static final String WANTED_METHOD = "Access-Control-Request-Method";
  private static final String WANTED_HEADERS = "Access-Control-Request-Headers";
  private static final List<String> FORM_TYPES =
      List.of("application/x-www-form-urlencoded", "multipart/form-data", "text/plain");

  private enum Kind {
    NOT_CORS,
    SIMPLE,
    ACTUAL,
    PRE_FLIGHT,
    INVALID_CORS
  }

  private transient List<String> origins = List.of();
  private transient List<String> methods = Values.list("GET,POST,HEAD,OPTIONS");
  private transient List<String> headers =
      lowerList(
          "Origin,Accept,X-Requested-With,Content-Type," + WANTED_METHOD + "," + WANTED_HEADERS);
  private transient List<String> exposed = List.of();
  private int maxAge = 1800;
  private boolean credentials;
  private boolean decorates = true;

  public CorsFilter() {}

  private static List<String> lowerList(String text) {
    return Values.list(text.toLowerCase(Locale.ROOT));
  }

  @Override
  boolean configure(String name, String value) {
    switch (name) {
      case "cors.allowed.origins" -> origins = Values.list(value);
      case "cors.allowed.methods" -> methods = Values.list(value);
      case "cors.allowed.headers" -> headers = lowerList(value);
      case "cors.exposed.headers" -> exposed = Values.list(value);
      case "cors.preflight.maxage" -> maxAge = value.isEmpty() ? 0 : Values.number(value);
      case "cors.support.credentials" -> credentials = Values.flag(value);
      case "cors.request.decorate" -> decorates = Values.flag(value);
      default -> {
        return false;
      }
    }
    return true;
  }

  @Override
  void check() throws ServletException {
    if (credentials && allowsAnyOrigin()) {
      throw new ServletException(
          "cors.support.credentials with cors.allowed.origins=* would let every site act as the"
              + " user. List the origins");
    }
  }

  private boolean allowsAnyOrigin() {
    return origins.equals(List.of("*"));
  }

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String origin = request.getHeader("Origin");
    Kind kind = kindOf(request, origin);
    if (decorates) {
      decorate(request, kind, origin);
    }
    if (!permits(request, kind, origin)) {
      response.setContentType("text/plain");
      response.setStatus(HttpServletResponse.SC_FORBIDDEN);
      response.resetBuffer();
      return;
    }
    if (!allowsAnyOrigin()) {
      response.addHeader("Vary", "Origin");
    }
    if (kind != Kind.NOT_CORS) {
      addHeaders(request, response, origin);
    }
    if (kind != Kind.PRE_FLIGHT) {
      chain.doFilter(request, response);
    }
  }

  private static Kind kindOf(HttpServletRequest request, String origin) {
    if (origin == null || isOwn(request, origin)) {
      return Kind.NOT_CORS;
    }
    if (!isOrigin(origin)) {
      return Kind.INVALID_CORS;
    }
    String type = request.getContentType();
    return switch (request.getMethod()) {
      case "OPTIONS" -> request.getHeader(WANTED_METHOD) == null ? Kind.ACTUAL : Kind.PRE_FLIGHT;
      case "GET", "HEAD" -> Kind.SIMPLE;
      case "POST" ->
          type == null
                  || FORM_TYPES.contains(type.split(";", 2)[0].strip().toLowerCase(Locale.ROOT))
              ? Kind.SIMPLE
              : Kind.ACTUAL;
      default -> Kind.ACTUAL;
    };
  }

  private static boolean isOwn(HttpServletRequest request, String origin) {
    String own = request.getScheme() + "://" + request.getServerName();
    int port = request.getServerPort();
    return origin.equalsIgnoreCase(own + ":" + port)
        || (origin.equalsIgnoreCase(own) && port == (own.startsWith("https:") ? 443 : 80));
  }

  private static boolean isOrigin(String origin) {
    try {
      return !origin.contains("%")
          && (origin.equals("null")
              || origin.startsWith("file://")
              || new URI(origin).isAbsolute());
    } catch (URISyntaxException malformed) {
      return false;
    }
  }

  private static String wantedHeaders(HttpServletRequest request) {
    return String.join(",", Collections.list(request.getHeaders(WANTED_HEADERS)));
  }

  private boolean permits(HttpServletRequest request, Kind kind, String origin) {
    return switch (kind) {
      case NOT_CORS -> true;
      case INVALID_CORS -> false;
      case SIMPLE, ACTUAL -> allows(origin) && methods.contains(request.getMethod());
      case PRE_FLIGHT ->
          allows(origin)
              && methods.contains(request.getHeader(WANTED_METHOD))
              && headers.containsAll(lowerList(wantedHeaders(request)));
    };
  }

  private boolean allows(String origin) {
    return allowsAnyOrigin() || origins.contains(origin);
  }

  private static void decorate(HttpServletRequest request, Kind kind, String origin) {
    request.setAttribute("cors.isCorsRequest", kind != Kind.NOT_CORS);
    if (kind != Kind.NOT_CORS) {
      request.setAttribute("cors.request.origin", origin);
      request.setAttribute("cors.request.type", kind.name().toLowerCase(Locale.ROOT));
    }
    if (kind == Kind.PRE_FLIGHT) {
      request.setAttribute("cors.request.headers", wantedHeaders(request));
    }
  }

  private void addHeaders(HttpServletRequest request, HttpServletResponse response, String origin) {
    response.setHeader("Access-Control-Allow-Origin", allowsAnyOrigin() ? "*" : origin);
    if (credentials) {
      response.setHeader("Access-Control-Allow-Credentials", "true");
    }
    setList(response, "Access-Control-Expose-Headers", exposed);
    if (request.getMethod().equals("OPTIONS")) {
      response.addHeader("Vary", WANTED_METHOD + "," + WANTED_HEADERS);
      if (maxAge > 0) {
        response.setIntHeader("Access-Control-Max-Age", maxAge);
      }
      setList(response, "Access-Control-Allow-Methods", methods);
      setList(response, "Access-Control-Allow-Headers", headers);
    }
  }

  private static void setList(HttpServletResponse response, String name, List<String> items) {
    if (!items.isEmpty()) {
      response.setHeader(name, String.join(",", items));
    }
  }
}
