package cattery.servlet;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.SessionTrackingMode;
import jakarta.servlet.http.HttpServletMapping;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpUpgradeHandler;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;

/**
 * The request that an app sees. A forward or an include changes its {@link Dispatch} in place of
 * wrapping it, so the app's own wrappers reach the target untouched.
 */
public final class Request extends ReceivedRequest {

  private Dispatch dispatch;
  private Attributes attributes;
  private RequestContent content;
  private SessionTracker tracker;
  private Visits visits;
  private Caller caller;
  private boolean hasTlsAttributes;

  Request(Cycle cycle, Head head, Route route) {
    super(cycle, head);
    dispatch = Dispatch.initial(head, route);
  }

  /** The container's request beneath an app's wrappers. */
  static Request beneath(ServletRequest request) throws ServletException {
    ServletRequest inner = request;
    while (inner instanceof ServletRequestWrapper wrapper) {
      inner = wrapper.getRequest();
    }
    if (inner instanceof Request own) {
      return own;
    }
    throw new ServletException("The request is neither the container's nor a wrapper around it");
  }

  Cycle cycle() {
    return cycle;
  }

  Dispatch dispatch() {
    cycle.requireLive();
    return dispatch;
  }

  void setDispatch(Dispatch dispatch) {
    this.dispatch = dispatch;
  }

  boolean isIncluded() {
    return dispatch.type() == DispatcherType.INCLUDE;
  }

  Attributes attributes() {
    cycle.requireLive();
    if (attributes == null) {
      attributes =
          new Attributes(
              (change, name, value) ->
                  cycle.app().listeners().attributeChanged(this, change, name, value));
    }
    return attributes;
  }

  /** Few requests are asked about their TLS, so those attributes are made on demand. */
  private Attributes attributesFor(String name) {
    if (!hasTlsAttributes && name != null && name.startsWith(TlsAttributes.PREFIX)) {
      attributes().swapAll(TlsAttributes.of(cycle.id()));
      hasTlsAttributes = true;
    }
    return attributes();
  }

  RequestContent content() {
    cycle.requireLive();
    if (content == null) {
      content = new RequestContent(cycle, head());
    }
    return content;
  }

  Visits visits() {
    if (visits == null) {
      visits = new Visits(tracker());
    }
    return visits;
  }

  SessionTracker tracker() {
    cycle.requireLive();
    if (tracker == null) {
      tracker = new SessionTracker(cycle);
    }
    return tracker;
  }

  void saveSessions() {
    if (tracker != null) {
      tracker.holds().save();
    }
  }

  Caller caller() {
    cycle.requireLive();
    if (caller == null) {
      caller = new Caller(cycle);
    }
    return caller;
  }

  void replay(Head saved, byte[] body) {
    if (content != null) {
      content.deleteUploads();
    }
    setHead(saved);
    dispatch = Dispatch.initial(saved, dispatch.route());
    content = new RequestContent(cycle, saved);
    content.body().preload(body);
  }

  /** Lets go of the sessions and deletes the uploads. */
  void release() {
    if (visits != null) {
      visits.end();
    }
    if (tracker != null) {
      tracker.release();
    }
    if (content != null) {
      content.deleteUploads();
    }
  }

  @Override
  public Object getAttribute(String name) {
    return attributesFor(name).get(name);
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    return attributesFor(TlsAttributes.PREFIX).names();
  }

  @Override
  public void setAttribute(String name, Object value) {
    attributesFor(name).set(name, value);
  }

  @Override
  public void removeAttribute(String name) {
    attributesFor(name).set(name, null);
  }

  @Override
  public String getMethod() {
    return dispatch().method();
  }

  @Override
  public String getRequestURI() {
    return dispatch().uri();
  }

  @Override
  public StringBuffer getRequestURL() {
    StringBuffer url = new StringBuffer(getScheme()).append("://").append(getServerName());
    int port = getServerPort();
    if (port != Urls.usualPort(isSecure())) {
      url.append(':').append(port);
    }
    return url.append(getRequestURI());
  }

  @Override
  public String getContextPath() {
    return dispatch().pathApp().contextPathIn(getRequestURI());
  }

  @Override
  public String getServletPath() {
    return dispatch().route().servletPath();
  }

  @Override
  public String getPathInfo() {
    return dispatch().route().pathInfo();
  }

  @Override
  public String getPathTranslated() {
    return getPathInfo() == null ? null : getServletContext().getRealPath(getPathInfo());
  }

  @Override
  public String getQueryString() {
    return dispatch().query();
  }

  @Override
  public HttpServletMapping getHttpServletMapping() {
    return dispatch().route();
  }

  @Override
  public DispatcherType getDispatcherType() {
    return dispatch().type();
  }

  @Override
  public RequestDispatcher getRequestDispatcher(String path) {
    return path == null ? null : getServletContext().getRequestDispatcher(dispatch().resolve(path));
  }

  @Override
  public ServletContext getServletContext() {
    return dispatch.app().context();
  }

  @Override
  public String getCharacterEncoding() {
    return content().encoding();
  }

  @Override
  public void setCharacterEncoding(String name) throws UnsupportedEncodingException {
    if (name != null) {
      ContentType.charsetNamed(name);
    }
    content().setEncoding(name);
  }

  @Override
  public ServletInputStream getInputStream() {
    return content().stream();
  }

  @Override
  public BufferedReader getReader() throws UnsupportedEncodingException {
    return content().reader();
  }

  @Override
  public String getParameter(String name) {
    String[] values = getParameterMap().get(name);
    return values == null ? null : values[0];
  }

  @Override
  public String[] getParameterValues(String name) {
    String[] values = getParameterMap().get(name);
    return values == null ? null : values.clone();
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(getParameterMap().keySet());
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    return dispatch().parameters(content());
  }

  @Override
  public Collection<Part> getParts() throws IOException, ServletException {
    return new ArrayList<>(content().parts());
  }

  @Override
  public Part getPart(String name) throws IOException, ServletException {
    return getParts().stream().filter(p -> p.getName().equals(name)).findFirst().orElse(null);
  }

  @Override
  public HttpSession getSession() {
    return getSession(true);
  }

  @Override
  public HttpSession getSession(boolean create) {
    Application app = dispatch().app();
    return app == cycle.app() ? tracker().session(create) : visits().session(app, create);
  }

  @Override
  public String changeSessionId() {
    return tracker().changeId();
  }

  @Override
  public String getRequestedSessionId() {
    return tracker().requestedId();
  }

  @Override
  public boolean isRequestedSessionIdValid() {
    return tracker().isRequestedIdValid() && getSession(false) != null;
  }

  @Override
  public boolean isRequestedSessionIdFromCookie() {
    return tracker().source() == SessionTrackingMode.COOKIE;
  }

  @Override
  public boolean isRequestedSessionIdFromURL() {
    return tracker().source() == SessionTrackingMode.URL;
  }

  @Override
  public AsyncContext startAsync() {
    return cycle.startAsync(this, cycle.response(), false);
  }

  @Override
  public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
    return cycle.startAsync(request, response, true);
  }

  @Override
  public boolean isAsyncStarted() {
    return cycle.async() != null && cycle.async().isStarted();
  }

  @Override
  public boolean isAsyncSupported() {
    return cycle.asyncObstacle() == null;
  }

  @Override
  public AsyncContext getAsyncContext() {
    if (cycle.async() == null) {
      throw new IllegalStateException("startAsync() has not been called for this request");
    }
    return cycle.async();
  }

  @Override
  public String getAuthType() {
    return caller().authType();
  }

  @Override
  public String getRemoteUser() {
    return caller().name();
  }

  @Override
  public Principal getUserPrincipal() {
    return caller().user();
  }

  @Override
  public boolean isUserInRole(String role) {
    return caller().isInRole(role);
  }

  @Override
  public boolean authenticate(HttpServletResponse response) throws IOException, ServletException {
    return caller().authenticate(response);
  }

  @Override
  public void login(String user, String password) throws ServletException {
    caller().login(user, password);
  }

  @Override
  public void logout() {
    caller().logout();
  }

  @Override
  public <T extends HttpUpgradeHandler> T upgrade(Class<T> type) throws ServletException {
    cycle.requireUpgradable();
    T handler = cycle.app().instances().make(type);
    cycle.upgradeTo(new UpgradedConnection(cycle, handler));
    return handler;
  }
}
