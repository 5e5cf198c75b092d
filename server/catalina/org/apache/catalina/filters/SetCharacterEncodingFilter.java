package org.apache.catalina.filters;

import cattery.catalina.Values;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Gives requests a character encoding. */
public class SetCharacterEncodingFilter extends ConfiguredFilter {
  private static final long serialVersionUID = 1;

  private String encoding;
  private boolean ignore;

  public SetCharacterEncodingFilter() {}

  public String getEncoding() {
    return encoding;
  }

  public void setEncoding(String encoding) {
    this.encoding = encoding == null ? null : Values.charset(encoding).name();
  }

  public boolean isIgnore() {
    return ignore;
  }

  /** Whether the encoding that a client names gives way too. */
  public void setIgnore(boolean ignore) {
    this.ignore = ignore;
  }

  /** Null leaves the request as it is. */
  protected String selectEncoding(ServletRequest request) {
    return encoding;
  }

  @Override
  boolean configure(String name, String value) {
    switch (name) {
      case "encoding" -> setEncoding(value);
      case "ignore" -> setIgnore(Values.flag(value));
      default -> {
        return false;
      }
    }
    return true;
  }

  /** The app's default encoding is no choice of the client's, nor of an earlier filter. */
  private static boolean hasOwnEncoding(ServletRequest request) {
    String current = request.getCharacterEncoding();
    return String.valueOf(request.getContentType()).matches("(?i).*;\\s*charset=.*")
        || (current != null
            && !current.equals(request.getServletContext().getRequestCharacterEncoding()));
  }

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String wanted = ignore || !hasOwnEncoding(request) ? selectEncoding(request) : null;
    if (wanted != null) {
      request.setCharacterEncoding(wanted);
    }
    chain.doFilter(request, response);
  }
}
