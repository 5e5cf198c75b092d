package cattery.servlet;

import jakarta.servlet.Registration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.UnavailableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** What servlets and filters share: a name, a class, parameters, and one instance in service. */
public abstract sealed class Holder<T> implements Registration.Dynamic
    permits ServletHolder, FilterHolder {
  final Application app;
  private final Class<T> kind;
  private final String name;
  private final Map<String, String> parameters = new LinkedHashMap<>();
  private Source source;
  private boolean async;
  private volatile T instance;

  Holder(Application app, Class<T> kind, String name) {
    this.app = app;
    this.kind = kind;
    this.name = name;
  }

  abstract void init(T component) throws ServletException;

  abstract void destroy(T component);

  /** Takes what a descriptor says, which may leave the class to the app's code. */
  void declare(Tree model) {
    if (model.text("class_name") != null) {
      source = Source.named(model.text("class_name"));
    }
    parameters.putAll(model.params("init_params"));
    async = model.flag("async_supported", async);
  }

  final Source source() {
    return source;
  }

  final void setSource(Source source) {
    this.source = source;
  }

  final boolean supportsAsync() {
    return async;
  }

  /** Initialises it on first use. If that fails, the next use tries again. */
  final T instance() throws ServletException {
    T ready = instance;
    return ready != null ? ready : start();
  }

  private synchronized T start() throws ServletException {
    if (instance == null) {
      if (app.hasStopped()) {
        throw new UnavailableException("The app has stopped", 0);
      }
      T component = source.obtain(kind, app.loader(), app.instances());
      init(component);
      instance = component;
      app.registry().started(this);
    }
    return instance;
  }

  final synchronized void stop() {
    T component = instance;
    instance = null;
    if (component != null) {
      app.log().attempt(component, "destroy", () -> destroy(component));
      app.instances().dispose(component);
    }
  }

  public final ServletContext getServletContext() {
    return app.context();
  }

  public final Enumeration<String> getInitParameterNames() {
    return Collections.enumeration(parameters.keySet());
  }

  @Override
  public final String getName() {
    return name;
  }

  @Override
  public final String getClassName() {
    return source == null ? null : source.className();
  }

  @Override
  public final void setAsyncSupported(boolean supported) {
    app.requireStarting();
    async = supported;
  }

  @Override
  public final String getInitParameter(String parameter) {
    return parameters.get(parameter);
  }

  @Override
  public final Map<String, String> getInitParameters() {
    return Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
  }

  @Override
  public final boolean setInitParameter(String parameter, String value) {
    return setInitParameters(Collections.singletonMap(parameter, value)).isEmpty();
  }

  @Override
  public final Set<String> setInitParameters(Map<String, String> more) {
    app.requireStarting();
    if (more.entrySet().stream().anyMatch(e -> e.getKey() == null || e.getValue() == null)) {
      throw new IllegalArgumentException(
          "An init parameter of " + name + " lacks its name or value");
    }
    Set<String> conflicts = new HashSet<>(more.keySet());
    conflicts.retainAll(parameters.keySet());
    if (conflicts.isEmpty()) {
      parameters.putAll(more);
    }
    return conflicts;
  }

  @Override
  public final String toString() {
    return kind.getSimpleName() + " " + name;
  }
}
