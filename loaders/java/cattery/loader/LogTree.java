package cattery.loader;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * The loggers of one generation. A logger does not refer to its tree, so one that is kept elsewhere
 * pins nothing of the app once the tree is closed.
 */
final class LogTree {
  private final String app;
  private final Logger root = new Node("");
  private final NavigableMap<String, Logger> loggers = new ConcurrentSkipListMap<>();
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private volatile Map<String, String> properties;

  LogTree(String app) {
    this.app = app;
    // The root itself starts with no handler: Spring Boot installs its bridge only on such a root.
    Logger aboveRoot = new Node("");
    aboveRoot.addHandler(new LastResort(app, root));
    root.setParent(aboveRoot);
    root.setLevel(Level.INFO);
    loggers.put("", root);
  }

  String app() {
    return app;
  }

  /** Null while the app has no configuration of its own. */
  Map<String, String> properties() {
    return properties;
  }

  void setProperties(Map<String, String> properties) {
    this.properties = Map.copyOf(properties);
  }

  Set<Runnable> listeners() {
    return listeners;
  }

  List<String> names() {
    return new ArrayList<>(loggers.keySet());
  }

  Logger find(String name) {
    return loggers.get(name);
  }

  synchronized Logger demand(String name) {
    add(new Node(name));
    return find(name);
  }

  synchronized boolean add(Logger logger) {
    String name = logger.getName();
    if (loggers.containsKey(name)) {
      return false;
    }
    Logger parent = parentOf(name);
    logger.setParent(parent);
    // '/' is the character after '.'.
    for (Logger below : loggers.subMap(name + '.', name + '/').values()) {
      if (below.getParent() == parent) {
        below.setParent(logger);
      }
    }
    loggers.put(name, logger);
    return true;
  }

  /** As LogManager.reset does for the whole process. */
  void reset() {
    properties = Map.of();
    for (Logger logger : loggers.values()) {
      closeHandlers(logger);
      logger.setLevel(logger == root ? Level.INFO : null);
    }
    root.setUseParentHandlers(true);
  }

  /** What is logged afterwards goes to the server's log. */
  void close() {
    reset();
    listeners.clear();
    for (Logger logger : loggers.values()) {
      logger.setFilter(null);
      logger.setUseParentHandlers(true);
    }
  }

  void closeHandlers(Logger logger) {
    for (Handler handler : logger.getHandlers()) {
      logger.removeHandler(handler);
      try {
        handler.close();
      } catch (RuntimeException | LinkageError e) {
        warn("The log handler " + handler.getClass().getName() + " failed to close: " + e);
      }
    }
  }

  void warn(String text) {
    ServerLog.write(Level.WARNING.intValue(), app, text);
  }

  private Logger parentOf(String name) {
    for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
      Logger parent = loggers.get(name.substring(0, dot));
      if (parent != null) {
        return parent;
      }
    }
    return root;
  }

  private static final class Node extends Logger {
    Node(String name) {
      super(name, null);
    }
  }

  private static final class LastResort extends ServerLogHandler {
    private final String app;
    private final Logger root;

    LastResort(String app, Logger root) {
      this.app = app;
      this.root = root;
    }

    @Override
    public void publish(LogRecord record) {
      if (root.getHandlers().length == 0) {
        publish(app, record);
      }
    }
  }
}
