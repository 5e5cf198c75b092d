package cattery.servlet;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.SessionCookieConfig;
import jakarta.servlet.SessionTrackingMode;
import jakarta.servlet.descriptor.JspConfigDescriptor;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.EventListener;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The ServletContext that an app sees: a front for the parts of its {@link Application}. */
public final class Context implements ServletContext {
  private final Application app;
  private final Attributes attributes;

  Context(Application app) {
    this.app = app;
    attributes =
        new Attributes(
            (change, name, value) -> app.listeners().attributeChanged(this, change, name, value));
  }

  Application app() {
    return app;
  }

  private Registry registry() {
    app.requireDeclaredCaller();
    return app.registry();
  }

  private Settings changeSettings() {
    app.requireConfigurable();
    return app.settings();
  }

  @Override
  public String getContextPath() {
    return app.contextPath();
  }

  @Override
  public ServletContext getContext(String path) {
    return Neighbours.contextOf(app, path);
  }

  @Override
  public String getServletContextName() {
    return app.settings().displayName();
  }

  @Override
  public ClassLoader getClassLoader() {
    return app.loader();
  }

  @Override
  public int getMajorVersion() {
    return 6;
  }

  @Override
  public int getMinorVersion() {
    return 1;
  }

  @Override
  public int getEffectiveMajorVersion() {
    return app.settings().majorVersion();
  }

  @Override
  public int getEffectiveMinorVersion() {
    return app.settings().minorVersion();
  }

  @Override
  public String getServerInfo() {
    return app.settings().serverInfo();
  }

  @Override
  public String getVirtualServerName() {
    return "localhost";
  }

  @Override
  public void log(String message) {
    app.log().info(message);
  }

  @Override
  public void log(String message, Throwable failure) {
    app.log().error(message, failure);
  }

  @Override
  public String getMimeType(String file) {
    return file == null ? null : app.resources().mimeType(file);
  }

  @Override
  public Set<String> getResourcePaths(String path) {
    return app.resources().list(path);
  }

  @Override
  public URL getResource(String path) throws MalformedURLException {
    return app.resources().url(path);
  }

  @Override
  public InputStream getResourceAsStream(String path) {
    return app.resources().open(path);
  }

  @Override
  public String getRealPath(String path) {
    return app.resources().realPath(path);
  }

  @Override
  public RequestDispatcher getRequestDispatcher(String path) {
    return path == null ? null : Dispatcher.toPath(app, path);
  }

  @Override
  public RequestDispatcher getNamedDispatcher(String name) {
    ServletHolder servlet = app.registry().servlet(name);
    return servlet == null ? null : Dispatcher.toServlet(app, servlet);
  }

  @Override
  public Object getAttribute(String name) {
    return attributes.get(name);
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    return attributes.names();
  }

  @Override
  public void setAttribute(String name, Object value) {
    attributes.set(name, value);
  }

  @Override
  public void removeAttribute(String name) {
    attributes.set(name, null);
  }

  @Override
  public String getInitParameter(String name) {
    return app.settings().initParameters().get(Objects.requireNonNull(name));
  }

  @Override
  public Enumeration<String> getInitParameterNames() {
    return Collections.enumeration(new ArrayList<>(app.settings().initParameters().keySet()));
  }

  @Override
  public boolean setInitParameter(String name, String value) {
    Objects.requireNonNull(name);
    return changeSettings().initParameters().putIfAbsent(name, value) == null;
  }

  @Override
  public ServletRegistration.Dynamic addServlet(String name, String className) {
    return registry().addServlet(name, Source.named(className));
  }

  @Override
  public ServletRegistration.Dynamic addServlet(String name, Servlet servlet) {
    return registry().addServlet(name, Source.of(servlet));
  }

  @Override
  public ServletRegistration.Dynamic addServlet(String name, Class<? extends Servlet> type) {
    return registry().addServlet(name, Source.ofType(type));
  }

  @Override
  public <T extends Servlet> T createServlet(Class<T> type) throws ServletException {
    app.requireDeclaredCaller();
    return app.security().created(app.instances().make(type));
  }

  @Override
  public ServletRegistration getServletRegistration(String name) {
    return registry().servlet(name);
  }

  @Override
  public Map<String, ? extends ServletRegistration> getServletRegistrations() {
    return registry().servlets();
  }

  @Override
  public FilterRegistration.Dynamic addFilter(String name, String className) {
    return registry().addFilter(name, Source.named(className));
  }

  @Override
  public FilterRegistration.Dynamic addFilter(String name, Filter filter) {
    return registry().addFilter(name, Source.of(filter));
  }

  @Override
  public FilterRegistration.Dynamic addFilter(String name, Class<? extends Filter> type) {
    return registry().addFilter(name, Source.ofType(type));
  }

  @Override
  public <T extends Filter> T createFilter(Class<T> type) throws ServletException {
    app.requireDeclaredCaller();
    return app.instances().make(type);
  }

  @Override
  public FilterRegistration getFilterRegistration(String name) {
    return registry().filter(name);
  }

  @Override
  public Map<String, ? extends FilterRegistration> getFilterRegistrations() {
    return registry().filters();
  }

  @Override
  public ServletRegistration.Dynamic addJspFile(String name, String file) {
    app.requireConfigurable();
    return app.pages().addJspFile(name, file);
  }

  @Override
  public JspConfigDescriptor getJspConfigDescriptor() {
    return app.pages().config();
  }

  @Override
  public void addListener(String className) {
    app.addListener(Source.named(className));
  }

  @Override
  public <T extends EventListener> void addListener(T listener) {
    app.addListener(Source.of(listener));
  }

  @Override
  public void addListener(Class<? extends EventListener> type) {
    app.addListener(Source.ofType(type));
  }

  @Override
  public <T extends EventListener> T createListener(Class<T> type) throws ServletException {
    app.requireDeclaredCaller();
    Listeners.requireListener(type);
    return app.instances().make(type);
  }

  @Override
  public void declareRoles(String... roles) {
    app.requireConfigurable();
    app.security().declareRoles(roles);
  }

  @Override
  public SessionCookieConfig getSessionCookieConfig() {
    app.requireDeclaredCaller();
    return app.settings().sessionCookie();
  }

  @Override
  public void setSessionTrackingModes(Set<SessionTrackingMode> modes) {
    changeSettings().setTrackingModes(modes);
  }

  @Override
  public Set<SessionTrackingMode> getDefaultSessionTrackingModes() {
    return app.settings().defaultTrackingModes();
  }

  @Override
  public Set<SessionTrackingMode> getEffectiveSessionTrackingModes() {
    return new HashSet<>(app.settings().trackingModes());
  }

  @Override
  public int getSessionTimeout() {
    return app.settings().sessionMinutes();
  }

  @Override
  public void setSessionTimeout(int minutes) {
    changeSettings().setSessionMinutes(minutes);
  }

  @Override
  public String getRequestCharacterEncoding() {
    return app.settings().requestEncoding();
  }

  @Override
  public void setRequestCharacterEncoding(String encoding) {
    changeSettings().setRequestEncoding(encoding);
  }

  @Override
  public String getResponseCharacterEncoding() {
    return app.settings().namedResponseEncoding();
  }

  @Override
  public void setResponseCharacterEncoding(String encoding) {
    changeSettings().setResponseEncoding(encoding);
  }
}
