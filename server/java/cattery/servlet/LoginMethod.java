package cattery.servlet;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** One value of an app's auth-method. Any thread may use it. */
interface LoginMethod {
  /** As getAuthType() names it. */
  String type();

  /** Whether the request brings credentials for this method. */
  boolean isOffered(Request request);

  /** The user whom the request proves. If it is null, {@code response} asks for a proof. */
  User authenticate(Request request, HttpServletResponse response)
      throws IOException, ServletException, Realm.Outage;
}
