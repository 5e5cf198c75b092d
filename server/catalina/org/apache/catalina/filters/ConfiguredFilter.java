package org.apache.catalina.filters;

import cattery.catalina.Values;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.GenericFilter;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;

/**
 * An HTTP filter whose init parameters are checked. It is in this package because scanners read the
 * class files of a subclass's ancestors through the app's loader.
 */
abstract class ConfiguredFilter extends GenericFilter {
  private static final long serialVersionUID = 1;

  /** False if there is no such parameter. A bad value throws IllegalArgumentException. */
  abstract boolean configure(String name, String value);

  abstract void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException;

  /** Whether a misspelt parameter could leave the app open, and so must fail its start. */
  boolean isGuard() {
    return false;
  }

  /** Once all parameters are set. */
  void check() throws ServletException {}

  @Override
  public void init(FilterConfig config) throws ServletException {
    for (String name : Collections.list(config.getInitParameterNames())) {
      String value = config.getInitParameter(name).strip();
      try {
        if (configure(name, value)) {
          continue;
        }
      } catch (IllegalArgumentException e) {
        throw Values.refusal(name, value, e);
      }
      String unknown = getClass().getSimpleName() + " has no init parameter named " + name;
      if (isGuard()) {
        throw new ServletException(unknown + ". Correct its spelling, or remove it");
      }
      config.getServletContext().log(unknown + ", so it is ignored.");
    }
    check();
    super.init(config);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    filter((HttpServletRequest) request, (HttpServletResponse) response, chain);
  }
}
