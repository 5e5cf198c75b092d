package cattery.naming;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import javax.naming.ConfigurationException;

/** What is left of a resource's settings. Those that mean something special are taken out. */
final class Attributes {
  /** Calls of setters, with their arguments converted. */
  interface Setters {
    void applyTo(Object bean) throws ConfigurationException;
  }

  /** What one pool, or one of its versions, calls the other's setting. */
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "maxActive", "maxTotal",
          "maxTotal", "maxActive",
          "maxWait", "maxWaitMillis",
          "maxWaitMillis", "maxWait",
          "removeAbandoned", "removeAbandonedOnBorrow",
          "removeAbandonedOnBorrow", "removeAbandoned",
          "user", "username",
          "driver", "driverClassName",
          "jdbcUrl", "url");

  private static final int MOST_TYPOS = 2;

  final String subject;
  final Scope scope;
  final Secrets secrets;
  private final Map<String, String> rest;
  private final Consumer<String> warnings;

  /** {@code subject} names the resource, and where it is defined. */
  Attributes(String subject, Map<String, String> all, Scope scope, Consumer<String> warnings) {
    this(subject, all, scope, warnings, new Secrets(all));
  }

  private Attributes(
      String subject,
      Map<String, String> all,
      Scope scope,
      Consumer<String> warnings,
      Secrets secrets) {
    this.subject = subject;
    this.scope = scope;
    this.warnings = warnings;
    rest = new LinkedHashMap<>(all);
    this.secrets = secrets;
  }

  /** Those of the same resource, with the same secrets. */
  Attributes with(Map<String, String> others) {
    return new Attributes(subject, others, scope, warnings, secrets);
  }

  /** Null if it is absent. */
  String take(String name) {
    return rest.remove(name);
  }

  <T> T take(String name, Class<T> type, T ifAbsent) throws ConfigurationException {
    String text = take(name);
    return text == null ? ifAbsent : type.cast(convert(name, text, type));
  }

  Map<String, String> rest() {
    return rest;
  }

  Class<?> load(String role, String className) throws ConfigurationException {
    return Values.load(subject + ": the " + role, className, scope.loader());
  }

  ConfigurationException refusal(String problem) {
    return new ConfigurationException(subject + ": " + problem);
  }

  void warn(String problem) {
    warnings.accept(subject + ": " + problem);
  }

  /** Matches the rest with the properties of {@code type}, and warns of those that it lacks. */
  Setters settersOf(Class<?> type) throws ConfigurationException {
    List<Method> known = Arrays.stream(type.getMethods()).filter(Attributes::isSetter).toList();
    Map<Method, Object> calls = new LinkedHashMap<>();
    for (Map.Entry<String, String> attribute : rest.entrySet()) {
      String name = attribute.getKey();
      Method setter =
          known.stream()
              .filter(method -> propertyOf(method).equalsIgnoreCase(name))
              .min(Comparator.comparing(method -> method.getParameterTypes()[0] != String.class))
              .orElse(null);
      if (setter == null) {
        warn("the attribute " + name + " is unknown, and ignored." + suggestion(name, known));
      } else {
        calls.put(setter, convert(name, attribute.getValue(), setter.getParameterTypes()[0]));
      }
    }
    return bean -> {
      for (Map.Entry<Method, Object> call : calls.entrySet()) {
        set(bean, call.getKey(), call.getValue());
      }
    };
  }

  private void set(Object bean, Method setter, Object value) throws ConfigurationException {
    try {
      setter.invoke(bean, value);
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      if (!(cause instanceof UnsupportedOperationException)) {
        throw refusal(propertyOf(setter) + " was not accepted: " + secrets.describe(cause));
      }
      warn("the attribute " + propertyOf(setter) + " is not supported, and ignored.");
    }
  }

  private Object convert(String name, String text, Class<?> type) throws ConfigurationException {
    return Values.convert(subject + ": " + name, text, type, scope.loader());
  }

  private static boolean isSetter(Method method) {
    return method.getName().matches("set.+")
        && method.getParameterCount() == 1
        && Values.isSimple(method.getParameterTypes()[0]);
  }

  private static String propertyOf(Method setter) {
    return Character.toLowerCase(setter.getName().charAt(3)) + setter.getName().substring(4);
  }

  private static String suggestion(String name, List<Method> known) {
    String meant = SYNONYMS.getOrDefault(name, name).toLowerCase(Locale.ROOT);
    Comparator<String> nearest = Comparator.comparingInt(other -> typos(meant, other));
    return known.stream()
        .map(Attributes::propertyOf)
        .min(nearest)
        .filter(other -> typos(meant, other) <= MOST_TYPOS)
        .map(other -> " Did you mean " + other + "?")
        .orElse("");
  }

  /** The edit distance. */
  private static int typos(String lowerCase, String other) {
    int[] row = new int[other.length() + 1];
    Arrays.setAll(row, i -> i);
    for (int i = 1; i <= lowerCase.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        boolean same = lowerCase.charAt(i - 1) == Character.toLowerCase(other.charAt(j - 1));
        int replaced = diagonal + (same ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[other.length()];
  }
}
