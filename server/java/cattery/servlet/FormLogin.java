package cattery.servlet;

import jakarta.servlet.ServletException;
import jakarta.servlet.SessionTrackingMode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Objects;

/** Section 13.6.3. The interrupted request waits in the session. */
final class FormLogin implements LoginMethod {
  private static final String NOTE = "saved-request";

  /** The page stands at another's URL, so what the client has of that URL must not count. */
  private static final class PageRequest extends HttpServletRequestWrapper {
    private final String method;

    PageRequest(Request request, String method) {
      super(request);
      this.method = method;
    }

    @Override
    public String getMethod() {
      return method;
    }

    @Override
    public String getHeader(String name) {
      return isCondition(name) ? null : super.getHeader(name);
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
      return isCondition(name) ? Collections.emptyEnumeration() : super.getHeaders(name);
    }

    @Override
    public long getDateHeader(String name) {
      return isCondition(name) ? -1 : super.getDateHeader(name);
    }

    private static boolean isCondition(String name) {
      return name.regionMatches(true, 0, "If-", 0, 3) || name.equalsIgnoreCase("Range");
    }
  }

  private final Application app;
  private final Guard guard;
  private final Dispatcher loginPage;
  private final Dispatcher errorPage;
  private final String loginPath;
  private final int maxBody;

  FormLogin(Application app, Guard guard, Tree login, Tree config) throws ServletException {
    this.app = app;
    this.guard = guard;
    String location = login.text("form_login_page");
    loginPage = page(location, "<form-login-page>");
    errorPage =
        page(
            Objects.requireNonNullElse(login.text("form_error_page"), location),
            "<form-error-page>");
    loginPath =
        Host.canonicalPath(Urls.escapeStrays(location.substring(0, Urls.pathEnd(location))));
    maxBody = (int) Math.min(config.number("max_saved_body"), Integer.MAX_VALUE - 1);
  }

  private Dispatcher page(String location, String element) throws ServletException {
    Dispatcher page = location == null ? null : Dispatcher.toPath(app, location);
    if (page == null) {
      throw new ServletException("FORM needs a " + element + " that is a path in the app");
    }
    return page;
  }

  static boolean isSubmission(Request request, String path) {
    return path.endsWith("/j_security_check") && request.getMethod().equals("POST");
  }

  @Override
  public String type() {
    return HttpServletRequest.FORM_AUTH;
  }

  @Override
  public boolean isOffered(Request request) {
    return false;
  }

  @Override
  public User authenticate(Request request, HttpServletResponse response)
      throws IOException, ServletException {
    if (guard.needsHttps(loginPath) && !guard.secures(request, response)) {
      return null;
    }
    SavedRequest interrupted = SavedRequest.of(request, maxBody);
    Session session = request.tracker().session(true);
    // The login page's own icon or style sheet must not become where the user lands.
    if (session.note(NOTE) == null || !isPartOfPage(request)) {
      session.setNote(NOTE, interrupted);
    }
    show(loginPage, new PageRequest(request, "GET"), response);
    return null;
  }

  /** Browsers name the mode only over HTTPS. */
  private static boolean isPartOfPage(Request request) {
    String mode = request.getHeader("Sec-Fetch-Mode");
    String wanted = Objects.toString(request.getHeader("Accept"), "");
    return mode != null
        ? !mode.equals("navigate")
        : wanted.startsWith("image/") || wanted.startsWith("text/css");
  }

  void submit(Request request, Response response)
      throws IOException, ServletException, Realm.Outage {
    if (guard.needsHttps(loginPath) && !guard.secures(request, response)) {
      return;
    }
    User user =
        app.security()
            .realm()
            .verify(request.getParameter("j_username"), request.getParameter("j_password"));
    if (user == null) {
      show(errorPage, new PageRequest(request, "POST"), response);
      return;
    }
    request.caller().establish(user);
    String target =
        request.tracker().session(true).note(NOTE) instanceof SavedRequest saved
            ? saved.target()
            : app.contextPath() + "/";
    // A client that brought no id may well take cookies, and this one is worth stealing from a URL.
    boolean inUrl =
        request.isRequestedSessionIdFromURL()
            || !app.settings().trackingModes().contains(SessionTrackingMode.COOKIE);
    response.sendRedirect(
        inUrl ? response.encodeRedirectURL(target) : target,
        request.getProtocol().equals("HTTP/1.0")
            ? HttpServletResponse.SC_FOUND
            : HttpServletResponse.SC_SEE_OTHER);
  }

  /** Turns a logged-in user's request into the saved one, if it comes back for that. */
  void resume(Cycle cycle) {
    Session session = cycle.request().tracker().session(false);
    if (session != null
        && session.note(NOTE) instanceof SavedRequest saved
        && saved.isResumedBy(cycle.request().head())
        && session.setNote(NOTE, null) != null) {
      saved.replayIn(cycle);
    }
  }

  private static void show(Dispatcher page, PageRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    response.setHeader("Cache-Control", "no-store");
    page.forward(request, response);
  }
}
