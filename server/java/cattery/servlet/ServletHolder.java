package cattery.servlet;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.UnavailableException;
import jakarta.servlet.annotation.MultipartConfig;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** One servlet of an app: its registration, its configuration and its instance. */
public final class ServletHolder extends Holder<Servlet>
    implements ServletRegistration.Dynamic, ServletConfig {
  private final AtomicInteger calls = new AtomicInteger();
  private int loadOrder = -1;
  private boolean enabled = true;
  private boolean overridable;
  private MultipartConfigElement multipart;
  private String runAsRole;
  private volatile boolean retired;
  private volatile Instant backAt;

  ServletHolder(Application app, String name) {
    super(app, Servlet.class, name);
  }

  @Override
  void declare(Tree model) {
    super.declare(model);
    loadOrder = model.integer("load_on_startup", -1);
    enabled = model.flag("enabled", true);
    runAsRole = model.text("run_as");
    overridable = model.flag("overridable", false);
    Tree upload = model.tree("multipart");
    if (upload != null) {
      multipart =
          new MultipartConfigElement(
              upload.text("location"),
              upload.number("max_file_size"),
              upload.number("max_request_size"),
              upload.integer("file_size_threshold", 0));
    }
  }

  /**
   * For a class that the app's code registered, which the host's scan has not seen as a servlet.
   */
  void readAnnotations() throws ServletException {
    Class<?> type = source().load(app.loader());
    if (multipart == null && type.isAnnotationPresent(MultipartConfig.class)) {
      multipart = new MultipartConfigElement(type.getAnnotation(MultipartConfig.class));
    }
  }

  /** Negative if it starts on first use. */
  int loadOrder() {
    return enabled ? loadOrder : -1;
  }

  /** Whether the app's code may take its name and its patterns. */
  boolean isOverridable() {
    return overridable;
  }

  MultipartConfigElement multipartConfig() {
    if (multipart == null && app.settings().casualUploads()) {
      int limit = app.settings().limits().formSize();
      return new MultipartConfigElement("", limit, limit, limit);
    }
    return multipart;
  }

  void service(ServletRequest request, ServletResponse response)
      throws ServletException, IOException {
    calls.incrementAndGet();
    try {
      requireAvailable();
      instance().service(request, response);
    } catch (UnavailableException e) {
      app.log().error(this + " is unavailable", e);
      if (e.isPermanent()) {
        retired = true;
      } else if (e.getUnavailableSeconds() > 0) {
        backAt = Instant.now().plusSeconds(e.getUnavailableSeconds());
      }
      throw new Unavailable(e);
    } finally {
      if (calls.decrementAndGet() == 0 && retired) {
        stop();
      }
    }
  }

  private void requireAvailable() throws Unavailable {
    if (retired || !enabled) {
      throw new Unavailable(new UnavailableException(this + " is out of service"));
    }
    long millis = backAt == null ? 0 : Duration.between(Instant.now(), backAt).toMillis();
    if (millis > 0) {
      throw new Unavailable(
          new UnavailableException(this + " is out of service", (int) ((millis + 999) / 1000)));
    }
  }

  @Override
  void init(Servlet servlet) throws ServletException {
    app.pages().prepare(servlet, this);
    servlet.init(this);
  }

  @Override
  void destroy(Servlet servlet) {
    servlet.destroy();
  }

  @Override
  public String getServletName() {
    return getName();
  }

  @Override
  public Set<String> addMapping(String... patterns) {
    app.requireStarting();
    return app.registry().mapServlet(this, Registry.checkedPatterns(patterns));
  }

  @Override
  public Collection<String> getMappings() {
    Map<String, ServletHolder> patterns = new LinkedHashMap<>(app.registry().patterns());
    patterns.values().removeIf(servlet -> servlet != this);
    return new LinkedHashSet<>(patterns.keySet());
  }

  @Override
  public void setLoadOnStartup(int order) {
    app.requireStarting();
    loadOrder = order;
  }

  @Override
  public void setMultipartConfig(MultipartConfigElement config) {
    app.requireStarting();
    if (config == null) {
      throw new IllegalArgumentException("The multipart configuration of " + this + " is null");
    }
    multipart = config;
  }

  @Override
  public Set<String> setServletSecurity(ServletSecurityElement constraint) {
    return app.security().constrain(this, constraint);
  }

  @Override
  public String getRunAsRole() {
    return runAsRole;
  }

  @Override
  public void setRunAsRole(String role) {
    app.requireStarting();
    runAsRole = Registry.requireName(role, "A role");
  }
}
