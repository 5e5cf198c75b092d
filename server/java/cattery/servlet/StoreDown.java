package cattery.servlet;

import jakarta.servlet.http.HttpServletResponse;

/** The host throws it from any call for a session that Redis has to answer, and does not. */
final class StoreDown extends BadRequest {
  private static final long serialVersionUID = 1;

  StoreDown() {
    this("The session store is unavailable. Try later");
  }

  StoreDown(String message) {
    super(HttpServletResponse.SC_SERVICE_UNAVAILABLE, message);
  }
}
