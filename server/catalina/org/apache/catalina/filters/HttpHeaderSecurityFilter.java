package org.apache.catalina.filters;

import cattery.catalina.Values;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;

/** Adds the headers that tell browsers to keep to HTTPS, and not to frame or sniff a response. */
public class HttpHeaderSecurityFilter extends ConfiguredFilter {
  private static final long serialVersionUID = 1;
  private static final String ALLOW_FROM = "ALLOW-FROM";

  private boolean hsts = true;
  private int hstsSeconds;
  private boolean hstsSubDomains;
  private boolean hstsPreload;
  private boolean guardsFrames = true;
  private String frameOption = "DENY";
  private String frameUri = "";
  private boolean blocksSniffing = true;
  private boolean xssProtection;

  public HttpHeaderSecurityFilter() {}

  public void setHstsEnabled(boolean enabled) {
    hsts = enabled;
  }

  public void setHstsMaxAgeSeconds(int seconds) {
    hstsSeconds = Math.max(seconds, 0);
  }

  public void setHstsIncludeSubDomains(boolean included) {
    hstsSubDomains = included;
  }

  public void setHstsPreload(boolean preload) {
    hstsPreload = preload;
  }

  public void setAntiClickJackingEnabled(boolean enabled) {
    guardsFrames = enabled;
  }

  public void setAntiClickJackingOption(String option) {
    String upper = option.toUpperCase(Locale.ROOT);
    if (!List.of("DENY", "SAMEORIGIN", ALLOW_FROM).contains(upper)) {
      throw new IllegalArgumentException("write DENY, SAMEORIGIN or ALLOW-FROM");
    }
    frameOption = upper;
  }

  public void setAntiClickJackingUri(String uri) {
    frameUri = URI.create(uri).toString();
  }

  public void setBlockContentTypeSniffingEnabled(boolean enabled) {
    blocksSniffing = enabled;
  }

  /** Tomcat had this until version 10.1, and the descriptors of older apps set it. */
  public void setXssProtectionEnabled(boolean enabled) {
    xssProtection = enabled;
  }

  @Override
  boolean isGuard() {
    return true;
  }

  @Override
  boolean configure(String name, String value) {
    switch (name) {
      case "hstsEnabled" -> setHstsEnabled(Values.flag(value));
      case "hstsMaxAgeSeconds" -> setHstsMaxAgeSeconds(Values.number(value));
      case "hstsIncludeSubDomains" -> setHstsIncludeSubDomains(Values.flag(value));
      case "hstsPreload" -> setHstsPreload(Values.flag(value));
      case "antiClickJackingEnabled" -> setAntiClickJackingEnabled(Values.flag(value));
      case "antiClickJackingOption" -> setAntiClickJackingOption(value);
      case "antiClickJackingUri" -> setAntiClickJackingUri(value);
      case "blockContentTypeSniffingEnabled" ->
          setBlockContentTypeSniffingEnabled(Values.flag(value));
      case "xssProtectionEnabled" -> setXssProtectionEnabled(Values.flag(value));
      default -> {
        return false;
      }
    }
    return true;
  }

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (response.isCommitted()) {
      throw new ServletException(
          "The response was committed before its security headers. Map the filter "
              + getFilterName()
              + " ahead of those that write");
    }
    if (hsts && request.isSecure()) {
      response.setHeader(
          "Strict-Transport-Security",
          "max-age="
              + hstsSeconds
              + (hstsSubDomains ? ";includeSubDomains" : "")
              + (hstsPreload ? ";preload" : ""));
    }
    if (guardsFrames) {
      response.setHeader(
          "X-Frame-Options",
          frameOption.equals(ALLOW_FROM) ? frameOption + " " + frameUri : frameOption);
    }
    if (blocksSniffing) {
      response.setHeader("X-Content-Type-Options", "nosniff");
    }
    if (xssProtection) {
      response.setHeader("X-XSS-Protection", "1; mode=block");
    }
    chain.doFilter(request, response);
  }
}
