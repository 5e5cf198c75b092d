package cattery.servlet;

import jakarta.servlet.ServletException;
import jakarta.servlet.UnavailableException;
import jakarta.servlet.http.HttpServletResponse;

/**
 * A servlet is out of service. It wraps the servlet's own exception, so that one that forwards to
 * it is not taken out of service too.
 */
final class Unavailable extends ServletException {
  private static final long serialVersionUID = 1;

  Unavailable(UnavailableException cause) {
    super(cause.getMessage(), cause);
  }

  /** Tells the client when to come back, and returns the status. */
  static int announce(UnavailableException cause, HttpServletResponse response) {
    if (cause.isPermanent()) {
      return HttpServletResponse.SC_NOT_FOUND;
    }
    if (cause.getUnavailableSeconds() > 0) {
      response.setIntHeader("Retry-After", cause.getUnavailableSeconds());
    }
    return HttpServletResponse.SC_SERVICE_UNAVAILABLE;
  }
}
