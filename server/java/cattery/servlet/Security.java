package cattery.servlet;

import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.annotation.ServletSecurity;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chapter 13 of Servlet 6.1 for one app. It collects while the app starts, and then only reads. */
final class Security {
  private final Application app;
  private final Tree plan;
  private final Tree model;
  private final Set<String> roles = new HashSet<>();
  private final Map<String, Map<String, String>> roleLinks = new HashMap<>();
  private final Set<String> declaredServlets = new HashSet<>();
  private final Map<ServletHolder, ServletSecurityElement> registered = new HashMap<>();
  private final Set<Servlet> created = Collections.newSetFromMap(new IdentityHashMap<>());
  private volatile boolean started;
  private volatile Realm realm;
  private Notices notices;

  /** Null if the app has neither constraints nor a way to log in. */
  private Guard guard;

  Security(Application app, Tree plan) {
    this.app = app;
    this.plan = plan;
    model = plan.tree("model");
    roles.addAll(model.texts("roles"));
    for (Tree servlet : model.trees("servlets")) {
      roleLinks.put(servlet.text("name"), servlet.params("role_refs"));
      if (servlet.text("class_name") != null) {
        declaredServlets.add(servlet.text("name"));
      }
    }
  }

  void declareRoles(String... names) {
    for (String name : names) {
      roles.add(Registry.requireName(name, "A role"));
    }
  }

  /** For setServletSecurity. Returns the servlet's patterns that a descriptor constrains. */
  Set<String> constrain(ServletHolder servlet, ServletSecurityElement element) {
    if (element == null) {
      throw new IllegalArgumentException("The security constraint of " + servlet + " is null");
    }
    app.requireStarting();
    registered.put(servlet, element);
    Set<String> taken = Constraints.declaredPatterns(model);
    taken.retainAll(servlet.getMappings());
    return taken;
  }

  /** For createServlet: of the instances that an app registers, only these have annotations. */
  <T extends Servlet> T created(T servlet) {
    if (!started) {
      created.add(servlet);
    }
    return servlet;
  }

  /** Once the app's code can add nothing more. */
  void start() throws ServletException {
    started = true;
    Map<String, ServletSecurityElement> byCode = new LinkedHashMap<>();
    for (Map.Entry<String, ServletHolder> mapping : app.registry().patterns().entrySet()) {
      ServletHolder servlet = mapping.getValue();
      ServletSecurityElement element =
          registered.containsKey(servlet) ? registered.get(servlet) : annotated(servlet);
      if (element != null) {
        byCode.put(mapping.getKey(), element);
      }
    }
    created.clear();
    List<Tree> declared = model.trees("security_constraints");
    if (declared.isEmpty() && byCode.isEmpty() && model.tree("login_config") == null) {
      return;
    }
    // As in Tomcat, naming a role in a descriptor declares it.
    Set<String> named = new HashSet<>();
    roleLinks.values().forEach(links -> named.addAll(links.values()));
    for (Tree constraint : declared) {
      named.addAll(constraint.texts("roles") == null ? List.of() : constraint.texts("roles"));
    }
    named.removeAll(List.of(Constraints.EVERY_ROLE, Constraints.ANY_USER, ""));
    roles.addAll(named);
    guard = new Guard(app, plan, new Constraints(app, plan, roles, byCode));
  }

  private ServletSecurityElement annotated(ServletHolder servlet) throws ServletException {
    Source source = servlet.source();
    if (source == Pages.IMPLICIT
        || (source.instance() != null && !created.contains(source.instance()))
        || (model.flag("metadata_complete", false)
            && declaredServlets.contains(servlet.getName()))) {
      return null;
    }
    Class<?> type;
    try {
      type = source.load(app.loader());
    } catch (ServletException | LinkageError unusable) {
      return null; // It cannot serve either, and its first request says why.
    }
    ServletSecurity annotation = type.getAnnotation(ServletSecurity.class);
    try {
      return annotation == null ? null : new ServletSecurityElement(annotation);
    } catch (IllegalArgumentException e) {
      throw new ServletException("The @ServletSecurity of " + type.getName() + " is invalid", e);
    }
  }

  /** Whether a client's request may go on to the filters. If not, it has its answer. */
  boolean admits(Cycle cycle) throws IOException, ServletException {
    return guard == null || guard.admits(cycle);
  }

  /** Null if the app declares no way to log in. */
  LoginMethod method() {
    return guard == null ? null : guard.method();
  }

  /** Made on first use, which most apps never come to. */
  Realm realm() {
    if (realm == null) {
      synchronized (this) {
        realm = realm != null ? realm : new Realm(plan.tree("security"), app.naming(), notices());
      }
    }
    return realm;
  }

  synchronized Notices notices() {
    if (notices == null) {
      notices = new Notices(app.log());
    }
    return notices;
  }

  /** Section 13.3. {@code reference} is the role as the servlet's code names it. */
  boolean isInRole(User user, String servlet, String reference) {
    if (reference == null || reference.equals(Constraints.EVERY_ROLE)) {
      return false;
    }
    String link = roleLinks.getOrDefault(servlet, Map.of()).get(reference);
    String role = link == null || link.isEmpty() ? reference : link;
    return user.roles().contains(role)
        || (role.equals(Constraints.ANY_USER) && !roles.contains(role));
  }
}
