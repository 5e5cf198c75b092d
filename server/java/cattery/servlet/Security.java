package cattery.servlet;

import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.annotation.ServletSecurity;
import java.io.IOException;
import java.util.Set;

/** Chapter 13 of Servlet 6.1 for one app. It refuses an app that has constraints. */
final class Security {
  private final Application app;
  private final Tree model;

  Security(Application app, Tree plan) {
    this.app = app;
    model = plan.tree("model");
  }

  void declareRoles(String... names) {
    for (String name : names) {
      Registry.requireName(name, "A role");
    }
  }

  Set<String> constrain(ServletHolder servlet, ServletSecurityElement element) {
    throw Failures.unsupported("security constraints");
  }

  <T extends Servlet> T created(T servlet) {
    return servlet;
  }

  void start() throws ServletException {
    boolean constrained = !model.trees("security_constraints").isEmpty();
    for (ServletHolder servlet : app.registry().patterns().values()) {
      Class<?> type = servlet.source().type();
      constrained |= type != null && type.isAnnotationPresent(ServletSecurity.class);
    }
    if (constrained) {
      throw Failures.unsupported("security constraints");
    }
  }

  boolean admits(Cycle cycle) throws IOException, ServletException {
    return true;
  }
}
