package cattery.loader;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.Logger;

/**
 * Gives each app its own tree of loggers and its own configuration, chosen by the thread's context
 * loader. The superclass keeps the server's tree.
 */
public final class AppLogManager extends LogManager {
  private static final String FILE = "logging.properties";
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /** The JDK calls this, once. */
  public AppLogManager() {}

  // Called from C++ at boot. The JDK's stock configuration gives way to the server's log.
  private static void install() {
    Logger root = getLogManager().getLogger("");
    if (System.getProperty("java.util.logging.config.file") == null
        && System.getProperty("java.util.logging.config.class") == null) {
      for (Handler handler : root.getHandlers()) {
        root.removeHandler(handler);
      }
      root.addHandler(new ServerLogHandler());
    }
  }

  /** Applies the app's own logging.properties, if it has one, and returns what went wrong. */
  static List<String> configure(WebappClassLoader app) {
    if (!(getLogManager() instanceof AppLogManager) || app.findResource(FILE) == null) {
      return List.of();
    }
    try (InputStream in = openFile(app)) {
      return LogSettings.apply(app, LogSettings.read(in));
    } catch (IOException e) {
      return List.of(FILE + " is ignored: " + e.getMessage() + " Write a backslash as two.");
    }
  }

  @Override
  public Logger getLogger(String name) {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      return super.getLogger(name);
    }
    Logger own = app.logs().find(name);
    return own == null && isInitialisingSharedClass() ? super.getLogger(name) : own;
  }

  @Override
  public boolean addLogger(Logger logger) {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      return super.addLogger(logger);
    }
    // Only the JDK's own loggers arrive with a parent. If one is refused, the JDK asks getLogger
    // for its namesake until there is one.
    boolean ofTheJdk = logger.getClass() == Logger.class && logger.getParent() != null;
    if (ofTheJdk || isInitialisingSharedClass()) {
      return addToServersTree(logger) || ofTheJdk;
    }
    return app.logs().add(logger);
  }

  @Override
  public Enumeration<String> getLoggerNames() {
    WebappClassLoader app = WebappClassLoader.current();
    return app == null ? super.getLoggerNames() : Collections.enumeration(app.logs().names());
  }

  @Override
  public String getProperty(String name) {
    WebappClassLoader app = WebappClassLoader.current();
    Map<String, String> own = app == null ? null : app.logs().properties();
    return own == null ? super.getProperty(name) : own.get(name);
  }

  @Override
  public void reset() {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      super.reset();
    } else {
      app.logs().reset();
    }
  }

  @Override
  public void readConfiguration() throws IOException {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      super.readConfiguration();
      return;
    }
    try (InputStream in = openFile(app)) {
      readConfiguration(in);
    }
  }

  @Override
  public void readConfiguration(InputStream in) throws IOException {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      super.readConfiguration(in);
      return;
    }
    Map<String, String> properties = LogSettings.read(in);
    app.logs().reset();
    reconfigure(app, properties);
  }

  @Override
  public void updateConfiguration(Function<String, BiFunction<String, String, String>> mapper)
      throws IOException {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      super.updateConfiguration(mapper);
      return;
    }
    try (InputStream in = openFile(app)) {
      updateConfiguration(in, mapper);
    }
  }

  @Override
  public void updateConfiguration(
      InputStream in, Function<String, BiFunction<String, String, String>> mapper)
      throws IOException {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      super.updateConfiguration(in, mapper);
      return;
    }
    Map<String, String> before = Objects.requireNonNullElse(app.logs().properties(), Map.of());
    Map<String, String> given = LogSettings.read(in);
    Set<String> keys = new TreeSet<>(before.keySet());
    keys.addAll(given.keySet());
    Map<String, String> merged = new TreeMap<>();
    for (String key : keys) {
      String value =
          mapper == null
              ? given.get(key)
              : mapper.apply(key).apply(before.get(key), given.get(key));
      if (value != null) {
        merged.put(key, value);
      }
    }
    reconfigure(app, merged);
  }

  @Override
  public LogManager addConfigurationListener(Runnable listener) {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null) {
      return super.addConfigurationListener(listener);
    }
    app.logs().listeners().add(listener);
    return this;
  }

  @Override
  public void removeConfigurationListener(Runnable listener) {
    WebappClassLoader app = WebappClassLoader.current();
    if (app == null || !app.logs().listeners().remove(listener)) {
      super.removeConfigurationListener(listener);
    }
  }

  private static InputStream openFile(WebappClassLoader app) throws IOException {
    URL url = app.findResource(FILE);
    return url == null ? InputStream.nullInputStream() : url.openStream();
  }

  private static void reconfigure(WebappClassLoader app, Map<String, String> properties) {
    LogSettings.apply(app, properties).forEach(app.logs()::warn);
    app.logs().listeners().forEach(Runnable::run);
  }

  // The superclass calls back into the methods above, which must not find the app.
  private boolean addToServersTree(Logger logger) {
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(null);
    try {
      return super.addLogger(logger);
    } finally {
      thread.setContextClassLoader(context);
    }
  }

  // A shared class's static logger serves every app, so it must not join the tree of the app that
  // happens to use the class first.
  private static boolean isInitialisingSharedClass() {
    return STACK.walk(
        frames ->
            frames
                .takeWhile(frame -> WebappClassLoader.above(loaderOf(frame)) == null)
                .anyMatch(
                    frame ->
                        loaderOf(frame) instanceof IndexedClassLoader
                            && frame.getMethodName().equals("<clinit>")));
  }

  private static ClassLoader loaderOf(StackWalker.StackFrame frame) {
    return frame.getDeclaringClass().getClassLoader();
  }
}
