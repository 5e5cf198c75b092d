package cattery.servlet;

import jakarta.servlet.ServletException;
import java.util.Objects;

/**
 * Where a servlet, a filter or a listener comes from: a class's name, a class or an instance.
 *
 * @param type null if only the name is known
 * @param instance null unless the app made it
 */
record Source(String className, Class<?> type, Object instance) {
  static Source named(String className) {
    return new Source(Objects.requireNonNull(className, "The class name is null"), null, null);
  }

  static Source ofType(Class<?> type) {
    return new Source(type.getName(), type, null);
  }

  static Source of(Object instance) {
    return new Source(instance.getClass().getName(), instance.getClass(), instance);
  }

  Class<?> load(ClassLoader loader) throws ServletException {
    try {
      return type != null ? type : Class.forName(className, false, loader);
    } catch (ClassNotFoundException e) {
      throw new ServletException(
          className.equals(e.getMessage())
              ? className + " is in neither WEB-INF/classes nor WEB-INF/lib"
              : "Cannot load " + e.getMessage(),
          e);
    }
  }

  /** An instance that the app made is taken as it is. */
  <T> T obtain(Class<T> kind, ClassLoader loader, Instances instances) throws ServletException {
    Class<?> loaded = load(loader);
    if (!kind.isAssignableFrom(loaded)) {
      throw new ServletException(className + " does not implement " + kind.getName());
    }
    return kind.cast(instance != null ? instance : instances.make(loaded));
  }
}
