package cattery.servlet;

import cattery.servlet.Rules.Constraint;
import cattery.servlet.Rules.Rule;
import jakarta.servlet.HttpConstraintElement;
import jakarta.servlet.HttpMethodConstraintElement;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.annotation.ServletSecurity.EmptyRoleSemantic;
import jakarta.servlet.annotation.ServletSecurity.TransportGuarantee;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An app's constraints, from its descriptors and its code. The host matches their patterns. */
final class Constraints {
  static final String EVERY_ROLE = "*";
  static final String ANY_USER = "**";

  private final Application app;
  private final Set<String> roles;
  private final List<String> patterns;
  private final List<Rules> rules = new ArrayList<>();
  private final String contextPath;
  private final boolean namesFolders;

  /** {@code byCode} holds what annotations and registrations say, by URL pattern. */
  Constraints(
      Application app, Tree plan, Set<String> roles, Map<String, ServletSecurityElement> byCode) {
    this.app = app;
    this.roles = roles;
    contextPath = plan.text("context_path");
    Tree model = plan.tree("model");
    Map<String, List<Constraint>> byPattern = new LinkedHashMap<>();
    model.trees("security_constraints").forEach(constraint -> declare(constraint, byPattern));
    byCode.forEach((pattern, element) -> byPattern.putIfAbsent(pattern, translate(element)));
    patterns = List.copyOf(byPattern.keySet());
    namesFolders = patterns.stream().anyMatch(Constraints::namesFolder);
    boolean denyUncovered = model.flag("deny_uncovered_http_methods", false);
    for (String pattern : patterns) {
      Rules combined = new Rules(byPattern.get(pattern), denyUncovered);
      rules.add(combined);
      reportUncovered(pattern, combined.uncovered(), denyUncovered);
    }
  }

  /** Those that a descriptor constrains, on which code has no say. */
  static Set<String> declaredPatterns(Tree model) {
    Set<String> declared = new HashSet<>();
    for (Tree constraint : model.trees("security_constraints")) {
      constraint.trees("collections").forEach(c -> declared.addAll(c.texts("url_patterns")));
    }
    return declared;
  }

  boolean isEmpty() {
    return patterns.isEmpty();
  }

  List<Rule> all() {
    return rules.stream().flatMap(each -> each.all().stream()).toList();
  }

  /** Tells the host the patterns, and under which of them it may go on sending files alone. */
  void publish() {
    List<Boolean> free =
        rules.stream()
            .map(each -> each.forMethod("GET").isFree() && each.forMethod("HEAD").isFree())
            .toList();
    Host.setConstraints(app.site(), Map.of("patterns", patterns, "free", free));
  }

  Rule forPath(String path, String method) {
    int best = Host.constraintAt(app.site(), path);
    return best < 0 ? Rule.FREE : rules.get(best).forMethod(method);
  }

  /**
   * A welcome file is judged by its own path. This adds the rule of a pattern that names its folder
   * exactly, since no such pattern would ever apply otherwise.
   */
  Rule forFolder(String uri, String method) {
    String path = namesFolders ? Host.canonicalPath(uri) : null;
    int best =
        path == null || !path.endsWith("/")
            ? -1
            : Host.constraintAt(app.site(), path.substring(contextPath.length()));
    return best >= 0 && namesFolder(patterns.get(best))
        ? rules.get(best).forMethod(method)
        : Rule.FREE;
  }

  private static boolean namesFolder(String pattern) {
    return pattern.isEmpty() || (pattern.endsWith("/") && !pattern.equals("/"));
  }

  private void declare(Tree constraint, Map<String, List<Constraint>> byPattern) {
    List<String> named = constraint.texts("roles");
    boolean secure = !constraint.text("transport_guarantee").equals("NONE");
    Rule rule = rule(named == null ? List.of() : named, named != null, secure, true);
    for (Tree collection : constraint.trees("collections")) {
      Constraint each =
          new Constraint(
              rule, collection.texts("http_methods"), collection.texts("http_method_omissions"));
      for (String pattern : collection.texts("url_patterns")) {
        byPattern.computeIfAbsent(pattern, absent -> new ArrayList<>()).add(each);
      }
    }
  }

  /** Section 13.4.1.2. */
  private List<Constraint> translate(ServletSecurityElement element) {
    List<Constraint> constraints = new ArrayList<>();
    for (HttpMethodConstraintElement method : element.getHttpMethodConstraints()) {
      constraints.add(new Constraint(rule(method), List.of(method.getMethodName()), List.of()));
    }
    Rule others = rule(element);
    if (!others.isFree() || constraints.stream().allMatch(each -> each.rule().isFree())) {
      constraints.add(new Constraint(others, List.of(), element.getMethodNames()));
    }
    return constraints;
  }

  private Rule rule(HttpConstraintElement element) {
    return rule(
        List.of(element.getRolesAllowed()),
        element.getEmptyRoleSemantic() == EmptyRoleSemantic.DENY,
        element.getTransportGuarantee() == TransportGuarantee.CONFIDENTIAL,
        false);
  }

  private Rule rule(Collection<String> named, boolean noneDenies, boolean secure, boolean inXml) {
    Set<String> allowed = new HashSet<>(named);
    if (inXml && allowed.remove(EVERY_ROLE)) {
      allowed.addAll(roles);
      if (roles.isEmpty()) {
        app.log()
            .warn(
                "the role * stands for the app's declared roles, and it declares none. Add"
                    + " <security-role> elements, or write ** for any user.");
      }
    }
    boolean anyUser = named.contains(ANY_USER) && !roles.contains(ANY_USER);
    return new Rule(
        named.isEmpty() && noneDenies, named.isEmpty() && !noneDenies, anyUser, allowed, secure);
  }

  private void reportUncovered(String pattern, String methods, boolean denied) {
    if (methods == null) {
      return;
    }
    String finding = "the constraints on \"" + pattern + "\" leave out " + methods;
    if (denied) {
      app.log().info(finding + ". Such requests are denied.");
    } else {
      app.log()
          .warn(
              finding
                  + ". Anyone may make such requests. Name no methods, or add"
                  + " <deny-uncovered-http-methods/> to web.xml.");
    }
  }
}
