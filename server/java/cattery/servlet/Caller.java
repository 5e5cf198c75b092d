package cattery.servlet;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Who makes one request. */
final class Caller {
  Caller(Cycle cycle) {}

  User user() {
    return null;
  }

  String name() {
    return null;
  }

  String authType() {
    return null;
  }

  boolean isInRole(String role) {
    return false;
  }

  boolean authenticate(HttpServletResponse response) throws IOException, ServletException {
    throw new ServletException("Cattery does not support container-managed authentication");
  }

  void login(String name, String password) throws ServletException {
    throw new ServletException("Cattery has no users");
  }

  void logout() {}
}
