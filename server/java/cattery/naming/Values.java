package cattery.naming;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import javax.naming.ConfigurationException;

/** Makes objects of the text in a setting. No message quotes the text, which may be a secret. */
public final class Values {
  private static final Map<Class<?>, Function<String, Object>> NUMBERS =
      Map.of(
          Byte.class, text -> isHex(text) ? Byte.decode(text) : Byte.valueOf(text),
          Short.class, text -> isHex(text) ? Short.decode(text) : Short.valueOf(text),
          Integer.class, text -> isHex(text) ? Integer.decode(text) : Integer.valueOf(text),
          Long.class, text -> isHex(text) ? Long.decode(text) : Long.valueOf(text),
          Float.class, Float::valueOf,
          Double.class, Double::valueOf);

  private Values() {}

  public static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /** Whether it is one of the types that the specification lists for an environment entry. */
  public static boolean isSimple(Class<?> type) {
    Class<?> boxed = boxed(type);
    return NUMBERS.containsKey(boxed)
        || boxed == String.class
        || boxed == Boolean.class
        || boxed == Character.class
        || boxed == Class.class
        || boxed.isEnum();
  }

  /** {@code subject} starts the message of a failure. */
  static Object convert(String subject, String text, Class<?> type, ClassLoader loader)
      throws ConfigurationException {
    Class<?> boxed = boxed(type);
    if (boxed.isInstance(text)) {
      return text;
    }
    try {
      return parse(text, boxed, loader);
    } catch (ReflectiveOperationException | IllegalArgumentException | LinkageError quotesTheText) {
      throw new ConfigurationException(subject + " must be " + describe(boxed));
    }
  }

  static Class<?> load(String subject, String className, ClassLoader loader)
      throws ConfigurationException {
    try {
      return Class.forName(className.strip(), false, loader);
    } catch (ClassNotFoundException e) {
      throw new ConfigurationException(
          subject + " " + className + " was not found. Correct the name, or put its jar in lib/");
    } catch (LinkageError e) {
      throw new ConfigurationException(subject + " " + className + " cannot be loaded: " + e);
    }
  }

  private static Object parse(String text, Class<?> type, ClassLoader loader)
      throws ReflectiveOperationException {
    String word = text.strip();
    if (NUMBERS.containsKey(type)) {
      return NUMBERS.get(type).apply(word);
    }
    if (type == Class.class) {
      return Class.forName(word, false, loader);
    }
    if (type.isEnum()) {
      return type.getMethod("valueOf", String.class).invoke(null, word);
    }
    if (type == Boolean.class && word.matches("(?i)true|false")) {
      return Boolean.valueOf(word);
    }
    if (type == Character.class && text.length() == 1) {
      return text.charAt(0);
    }
    if (isSimple(type)) {
      throw new IllegalArgumentException();
    }
    return type.getConstructor(String.class).newInstance(text);
  }

  private static boolean isHex(String text) {
    return text.matches("[-+]?(0[xX]|#).*");
  }

  private static String describe(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + Arrays.toString(type.getEnumConstants());
    }
    return switch (type.getName()) {
      case "java.lang.Boolean" -> "true or false";
      case "java.lang.Character" -> "one character";
      case "java.lang.Class" -> "the name of a class that the app has";
      case "java.lang.Float", "java.lang.Double" -> "a number";
      default ->
          NUMBERS.containsKey(type)
              ? "a whole number that fits " + type.getName()
              : "text that a constructor of " + type.getName() + " takes";
    };
  }
}
