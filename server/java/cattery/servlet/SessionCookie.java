package cattery.servlet;

import jakarta.servlet.SessionCookieConfig;
import jakarta.servlet.http.Cookie;
import java.util.Map;

/** How an app's session cookie looks. */
public final class SessionCookie implements SessionCookieConfig {
  private static final String DEFAULT_NAME = "JSESSIONID";

  private final Application app;
  private final Tree context;
  private final Cookie template = new Cookie(DEFAULT_NAME, "");
  private String name;

  /** What context.xml says beats the app's own settings, which the getters still show. */
  SessionCookie(Application app, Tree model, Tree context) {
    this.app = app;
    this.context = context;
    name = model.text("name");
    template.setDomain(model.text("domain"));
    template.setPath(model.text("path"));
    template.setHttpOnly(model.flag("http_only", context.flag("use_http_only", true)));
    template.setSecure(model.flag("secure", false));
    template.setMaxAge(model.integer("max_age", -1));
    model.params("attributes").forEach(template::setAttribute);
  }

  String cookieName() {
    return firstGiven(context.text("session_cookie_name"), name, DEFAULT_NAME);
  }

  /** What comes between a URL's path and a session's id. */
  String urlMarker() {
    return ";" + (cookieName().equals(DEFAULT_NAME) ? "jsessionid" : cookieName()) + "=";
  }

  /** Whether context.xml makes it the cookie of every app. */
  boolean isShared() {
    return "/".equals(context.text("session_cookie_path"));
  }

  /** Better to fail at the start than at each login. */
  void check() {
    Cookies.format(create("", false), app.settings().cookieDefaults());
  }

  Cookie create(String id, boolean secure) {
    Cookie cookie = new Cookie(cookieName(), id);
    template.getAttributes().forEach(cookie::setAttribute);
    String path =
        firstGiven(context.text("session_cookie_path"), getPath(), app.contextPath(), "/");
    boolean slash = context.flag("session_cookie_path_uses_trailing_slash", false);
    cookie.setPath(slash && !path.endsWith("/") ? path + "/" : path);
    cookie.setDomain(firstGiven(context.text("session_cookie_domain"), getDomain()));
    cookie.setSecure(secure || isSecure());
    return cookie;
  }

  private static String firstGiven(String... texts) {
    for (String text : texts) {
      if (text != null && !text.isEmpty()) {
        return text;
      }
    }
    return null;
  }

  private Cookie change() {
    app.requireStarting();
    return template;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public void setName(String name) {
    app.requireStarting();
    this.name = name;
  }

  @Override
  @SuppressWarnings("removal")
  public String getComment() {
    return null;
  }

  /** Since Servlet 6.0 a comment has no effect. */
  @Override
  @SuppressWarnings("removal")
  public void setComment(String comment) {
    app.requireStarting();
  }

  @Override
  public String getAttribute(String attribute) {
    return template.getAttribute(attribute);
  }

  @Override
  public void setAttribute(String attribute, String value) {
    change().setAttribute(attribute, value);
  }

  @Override
  public Map<String, String> getAttributes() {
    return template.getAttributes();
  }

  @Override
  public String getDomain() {
    return template.getDomain();
  }

  @Override
  public void setDomain(String domain) {
    change().setDomain(domain);
  }

  @Override
  public String getPath() {
    return template.getPath();
  }

  @Override
  public void setPath(String path) {
    change().setPath(path);
  }

  @Override
  public boolean isHttpOnly() {
    return template.isHttpOnly();
  }

  @Override
  public void setHttpOnly(boolean httpOnly) {
    change().setHttpOnly(httpOnly);
  }

  @Override
  public boolean isSecure() {
    return template.getSecure();
  }

  @Override
  public void setSecure(boolean secure) {
    change().setSecure(secure);
  }

  @Override
  public int getMaxAge() {
    return template.getMaxAge();
  }

  @Override
  public void setMaxAge(int maxAge) {
    change().setMaxAge(maxAge);
  }
}
