package cattery.servlet;

import cattery.servlet.Rules.Rule;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/** Holds each client's request against the app's constraints, as section 13.8.3 says. */
final class Guard {

  private final Application app;
  private final Constraints constraints;
  private final boolean preemptive;
  private final LoginMethod method;

  Guard(Application app, Tree plan, Constraints constraints) throws ServletException {
    this.app = app;
    this.constraints = constraints;
    preemptive = plan.tree("model").tree("context").flag("preemptive_authentication", false);
    method = methodOf(plan.tree("model").tree("login_config"), plan.tree("security"));
    constraints.publish();
    reportGaps();
  }

  private LoginMethod methodOf(Tree login, Tree config) throws ServletException {
    if (login == null || login.text("auth_method") == null) {
      return null;
    }
    String realm = Objects.requireNonNullElse(login.text("realm_name"), "Authentication required");
    return switch (login.text("auth_method")) {
      case "BASIC" -> new BasicLogin(app.security().realm(), realm);
      case "DIGEST" -> new DigestLogin(app, realm, config);
      case "FORM" -> new FormLogin(app, this, login, config);
      case "CLIENT-CERT" -> new CertificateLogin(app.security());
      default ->
          throw new ServletException(
              "The <auth-method> "
                  + login.text("auth_method")
                  + " is unknown. Write BASIC, DIGEST, FORM or CLIENT-CERT");
    };
  }

  private void reportGaps() {
    boolean needsLogin =
        constraints.all().stream().anyMatch(rule -> !rule.anonymous() && !rule.excluded());
    if (method != null || needsLogin) {
      app.security().realm().reportGaps(app.log());
    }
    if (method == null && needsLogin) {
      app.log()
          .warn(
              "constraints ask for roles, but there is no <auth-method>. Their pages answer 403"
                  + " unless the app has called login(). Add a <login-config> to web.xml.");
    }
  }

  LoginMethod method() {
    return method;
  }

  boolean admits(Cycle cycle) throws IOException, ServletException {
    try {
      return check(cycle);
    } catch (Realm.Outage outage) {
      cycle.response().sendError(HttpServletResponse.SC_SERVICE_UNAVAILABLE, outage.getMessage());
      return false;
    }
  }

  private boolean check(Cycle cycle) throws IOException, ServletException, Realm.Outage {
    Request request = cycle.request();
    Response response = cycle.response();
    String path = request.dispatch().route().path();
    User user = knownUser(request); // Now, since the app may end the session that knows.
    if (method instanceof FormLogin form) {
      if (FormLogin.isSubmission(request, path)) {
        if (!constraints.forPath(path, "POST").secure() || secures(request, response)) {
          form.submit(request, response);
        }
        return false;
      }
      if (user != null) {
        form.resume(cycle);
      }
    }

    Rule rule = constraints.forPath(path, request.getMethod());
    Rule folder = constraints.forFolder(request.head().uri(), request.getMethod());
    if (rule.excluded() || folder.excluded()) {
      return forbid(response);
    }
    if ((rule.secure() || folder.secure()) && !secures(request, response)) {
      return false;
    }
    boolean needsLogin = !rule.anonymous() || !folder.anonymous();
    if (user == null && method != null && (needsLogin || preemptive && method.isOffered(request))) {
      user = request.caller().authenticateBy(method, response);
      if (user == null) {
        return false;
      }
    }
    if (!needsLogin) {
      return true;
    }
    user = request.caller().user();
    response.setHeader("Cache-Control", "private");
    return (user != null && rule.admits(user) && folder.admits(user)) || forbid(response);
  }

  /** Whatever needs the user asks again, and fails then if the session is out of reach. */
  private static User knownUser(Request request) {
    try {
      return request.caller().user();
    } catch (StoreDown down) {
      return null;
    }
  }

  private static boolean forbid(Response response) {
    response.sendError(HttpServletResponse.SC_FORBIDDEN);
    return false;
  }

  boolean needsHttps(String path) {
    return constraints.forPath(path, "GET").secure();
  }

  /** Whether the request came by HTTPS. If not, it has its answer. */
  boolean secures(Request request, HttpServletResponse response) throws IOException {
    if (request.isSecure()) {
      return true;
    }
    int httpsPort = request.httpsPort();
    if (httpsPort == 0) {
      app.security()
          .notices()
          .error(
              "requests get 403, because a constraint asks for HTTPS, which is off. Set"
                  + " https.listen; behind a proxy that speaks HTTPS, set http.trusted_proxies and"
                  + " https.redirect_port.");
      response.sendError(HttpServletResponse.SC_FORBIDDEN, "This page needs HTTPS");
      return false;
    }
    Head head = request.head();
    response.sendRedirect(
        "https://"
            + request.getServerName()
            + (httpsPort == Urls.usualPort(true) ? "" : ":" + httpsPort)
            + SavedRequest.targetOf(head),
        SavedRequest.onlyReads(head.method())
            ? HttpServletResponse.SC_FOUND
            : HttpServletResponse.SC_TEMPORARY_REDIRECT);
    return false;
  }
}
