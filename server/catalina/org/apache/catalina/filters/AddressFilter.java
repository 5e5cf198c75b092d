package org.apache.catalina.filters;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Predicate;

/** Lets a client in by its address. A denial wins, and with neither rule nobody gets in. */
abstract class AddressFilter extends ConfiguredFilter {
  private static final long serialVersionUID = 1;

  private transient Predicate<String> allow;
  private transient Predicate<String> deny;
  int denyStatus = HttpServletResponse.SC_FORBIDDEN;

  /** {@code rule} is not blank. */
  abstract Predicate<String> parse(String rule);

  public void setAllow(String rule) {
    allow = rule == null || rule.isBlank() ? null : parse(rule);
  }

  public void setDeny(String rule) {
    deny = rule == null || rule.isBlank() ? null : parse(rule);
  }

  boolean admits(String address) {
    if (deny != null && deny.test(address)) {
      return false;
    }
    return allow != null ? allow.test(address) : deny != null;
  }

  @Override
  boolean isGuard() {
    return true;
  }

  @Override
  boolean configure(String name, String value) {
    if (name.equals("allow")) {
      setAllow(value);
    } else if (name.equals("deny")) {
      setDeny(value);
    }
    return name.equals("allow") || name.equals("deny");
  }

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (admits(request.getRemoteAddr())) {
      chain.doFilter(request, response);
    } else {
      response.sendError(denyStatus);
    }
  }
}
