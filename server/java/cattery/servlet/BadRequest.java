package cattery.servlet;

import jakarta.servlet.http.HttpServletResponse;

/**
 * The client's fault, or a limit's. If the app lets it pass, the client gets its status and its
 * message.
 */
class BadRequest extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private final int status;

  BadRequest(int status, String message) {
    super(message);
    this.status = status;
  }

  BadRequest(String message) {
    this(HttpServletResponse.SC_BAD_REQUEST, message);
  }

  /** Spring recognises an upload that is too large by the words "exceed" and "size". */
  static BadRequest tooLarge(String what, String detail) {
    return new BadRequest(
        HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE,
        what + " exceeds the maximum size: " + detail);
  }

  int status() {
    return status;
  }
}
