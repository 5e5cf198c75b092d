package org.apache.catalina.filters;

import cattery.catalina.Values;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Says how long responses may be cached, by their content type, where the app does not. */
public class ExpiresFilter extends ConfiguredFilter {
  private static final long serialVersionUID = 1;
  private static final String BY_TYPE = "ExpiresByType";
  private static final String CACHE_CONTROL = "Cache-Control";

  private final transient Map<String, Lifetime> byType = new HashMap<>();
  private transient Lifetime otherwise;
  private transient List<Integer> excluded = List.of(HttpServletResponse.SC_NOT_MODIFIED);

  public ExpiresFilter() {}

  @Override
  boolean configure(String name, String value) {
    if (name.startsWith(BY_TYPE)) {
      byType.put(normal(name.substring(BY_TYPE.length())), Lifetime.parse(value));
    } else if (name.equalsIgnoreCase("ExpiresDefault")) {
      otherwise = Lifetime.parse(value);
    } else if (name.equalsIgnoreCase("ExpiresExcludedResponseStatusCodes")) {
      excluded = Values.list(value).stream().map(Values::number).toList();
    } else {
      return false;
    }
    return true;
  }

  private static String normal(String type) {
    return type.replace(" ", "").toLowerCase(Locale.ROOT);
  }

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!request.getMethod().equals("GET") && !request.getMethod().equals("HEAD")) {
      chain.doFilter(request, response);
      return;
    }
    WatchedResponse watched = new WatchedResponse(response, () -> addHeaders(response));
    chain.doFilter(request, watched);
    if (!request.isAsyncStarted() && !response.isCommitted()) {
      watched.begin();
    }
  }

  private void addHeaders(HttpServletResponse response) {
    String control = String.join(", ", response.getHeaders(CACHE_CONTROL));
    Lifetime lifetime = lifetimeOf(response.getContentType());
    if (lifetime == null
        || excluded.contains(response.getStatus())
        || response.containsHeader("Expires")
        || control.matches("(?i).*(max-age|no-store).*")) {
      return;
    }
    Instant now = Instant.now();
    Instant start = lifetime.fromModification() ? lastModified(response) : now;
    if (start != null) {
      Instant end = lifetime.after(start);
      String age = "max-age=" + Math.max(0, Duration.between(now, end).toSeconds());
      response.setHeader(CACHE_CONTROL, control.isEmpty() ? age : control + ", " + age);
      response.setDateHeader("Expires", end.toEpochMilli());
    }
  }

  private Lifetime lifetimeOf(String contentType) {
    if (contentType != null) {
      String full = normal(contentType);
      for (String type : List.of(full, full.split(";", 2)[0], full.split("/", 2)[0])) {
        if (byType.containsKey(type)) {
          return byType.get(type);
        }
      }
    }
    return otherwise;
  }

  private static Instant lastModified(HttpServletResponse response) {
    String date = response.getHeader("Last-Modified");
    try {
      return date == null ? null : DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from);
    } catch (DateTimeParseException unknown) {
      return null;
    }
  }
}
