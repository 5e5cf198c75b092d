package cattery.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.logging.Filter;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Applies the keys of a logging.properties to an app's tree, with classes from the app's loader.
 */
final class LogSettings {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]+)}");

  private final ClassLoader loader;
  private final LogTree tree;
  private final Map<String, String> properties;

  private LogSettings(WebappClassLoader loader, Map<String, String> properties) {
    this.loader = loader;
    this.tree = loader.logs();
    this.properties = properties;
  }

  /** A ${name} in a value stands for that system property. */
  static Map<String, String> read(InputStream in) throws IOException {
    Properties parsed = new Properties();
    try {
      parsed.load(new StringReader(new String(in.readAllBytes(), UTF_8).replace("\uFEFF", "")));
    } catch (IllegalArgumentException badEscape) {
      throw new IOException(badEscape.getMessage(), badEscape);
    }
    Map<String, String> properties = new TreeMap<>();
    for (String key : parsed.stringPropertyNames()) {
      Matcher value = PLACEHOLDER.matcher(parsed.getProperty(key).strip());
      properties.put(
          key,
          value.replaceAll(
              found ->
                  Matcher.quoteReplacement(System.getProperty(found.group(1), found.group()))));
    }
    return properties;
  }

  /** Applies the keys that differ from the tree's present ones, and returns those that failed. */
  static List<String> apply(WebappClassLoader loader, Map<String, String> properties) {
    LogSettings settings = new LogSettings(loader, properties);
    Map<String, String> before = Objects.requireNonNullElse(loader.logs().properties(), Map.of());
    // The JDK's handlers read their own keys through the LogManager.
    loader.logs().setProperties(properties);

    Map<String, String> changes = new TreeMap<>();
    before.keySet().forEach(key -> changes.put(key, null));
    changes.putAll(properties);
    changes.entrySet().removeIf(key -> Objects.equals(key.getValue(), before.get(key.getKey())));

    List<String> failures = new ArrayList<>();
    changes.forEach((key, value) -> settings.applyKey(key, value, failures));
    return failures;
  }

  // `value` is null for a key that was removed.
  private void applyKey(String key, String value, List<String> failures) {
    int dot = key.lastIndexOf('.');
    String name = key.substring(0, Math.max(dot, 0));
    switch (key.substring(dot + 1)) {
      case "level" -> {
        if (value != null) {
          attempt(key, value, failures, () -> tree.demand(name).setLevel(Level.parse(value)));
        }
      }
      case "useParentHandlers" -> {
        boolean off = "false".equalsIgnoreCase(value) || "0".equals(value);
        tree.demand(name).setUseParentHandlers(!off);
      }
      case "handlers" -> setHandlers(tree.demand(name), key, value, failures);
      default -> {}
    }
  }

  private void setHandlers(Logger logger, String key, String types, List<String> failures) {
    // Files written for Tomcat declare handlers in "handlers" and give the root its own by
    // ".handlers".
    if (key.equals("handlers") && properties.containsKey(".handlers")) {
      return;
    }
    tree.closeHandlers(logger);
    if (logger.getName().isEmpty()) {
      logger.setUseParentHandlers(!"".equals(types));
    }
    for (String type : Objects.requireNonNullElse(types, "").split("[\\s,]+")) {
      if (!type.isEmpty()) {
        attempt(key, type, failures, () -> addHandler(logger, type));
      }
    }
  }

  private void addHandler(Logger logger, String type) throws ReflectiveOperationException {
    Handler handler = create(type, Handler.class);
    logger.addHandler(handler);
    if (properties.containsKey(type + ".level")) {
      handler.setLevel(Level.parse(properties.get(type + ".level")));
    }
    // The JDK's handlers look for these two classes on the system path only.
    if (properties.containsKey(type + ".formatter")) {
      handler.setFormatter(create(properties.get(type + ".formatter"), Formatter.class));
    }
    if (properties.containsKey(type + ".filter")) {
      handler.setFilter(create(properties.get(type + ".filter"), Filter.class));
    }
  }

  private <T> T create(String name, Class<T> kind) throws ReflectiveOperationException {
    return loader.loadClass(name).asSubclass(kind).getConstructor().newInstance();
  }

  private interface Change {
    void make() throws ReflectiveOperationException;
  }

  private static void attempt(String key, String value, List<String> failures, Change change) {
    try {
      change.make();
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      failures.add(
          "logging.properties: "
              + key
              + " = "
              + value
              + " cannot be applied ("
              + cause
              + "). Correct it or remove it.");
    }
  }
}
