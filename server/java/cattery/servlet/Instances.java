package cattery.servlet;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.servlet.ServletException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Makes an app's components, with their life-cycle annotations. */
final class Instances {
  private final AppLog log;

  Instances(Tree model, Naming naming, AppLog log) {
    this.log = log;
  }

  /** A new instance, with its resources injected and its post-construct methods called. */
  <T> T make(Class<T> type) throws ServletException {
    return create(type);
  }

  /** Does the same for an instance that the caller made. */
  void prepare(Object instance) throws ServletException {
    try {
      call(instance, PostConstruct.class);
    } catch (ReflectiveOperationException e) {
      throw new ServletException(instance.getClass().getName() + " could not be prepared", e);
    }
  }

  /** Calls the pre-destroy methods of what was made or prepared here, and logs their failures. */
  void dispose(Object instance) {
    log.attempt(instance, "@PreDestroy", () -> call(instance, jakarta.annotation.PreDestroy.class));
  }

  static <T> T create(Class<T> type) throws ServletException {
    try {
      refuseInjection(type);
      T instance = type.getConstructor().newInstance();
      call(instance, PostConstruct.class);
      return instance;
    } catch (InvocationTargetException e) {
      throw new ServletException(type.getName() + " could not be created", e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new ServletException(
          type.getName() + " must be a public class with a public constructor without parameters",
          e);
    }
  }

  /**
   * Calls the methods that carry {@code annotation} and are not overridden, a superclass's first.
   */
  static void call(Object instance, Class<? extends Annotation> annotation)
      throws ReflectiveOperationException {
    Deque<Method> marked = new ArrayDeque<>();
    Set<String> overriding = new HashSet<>();
    for (Class<?> type : lineage(instance.getClass())) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getParameterCount() == 0 && !method.isBridge()) {
          boolean live =
              Modifier.isPrivate(method.getModifiers()) || overriding.add(method.getName());
          if (live && method.isAnnotationPresent(annotation)) {
            marked.addFirst(method);
          }
        }
      }
    }
    for (Method method : marked) {
      method.setAccessible(true);
      method.invoke(instance);
    }
  }

  private static void refuseInjection(Class<?> component) throws ServletException {
    for (Class<?> type : lineage(component)) {
      if (Stream.<AnnotatedElement>concat(
              Arrays.stream(type.getDeclaredFields()), Arrays.stream(type.getDeclaredMethods()))
          .anyMatch(member -> member.isAnnotationPresent(Resource.class))) {
        throw new ServletException(
            type.getName() + " uses @Resource, and Cattery does not support resource injection");
      }
    }
  }

  private static List<Class<?>> lineage(Class<?> type) {
    return Stream.<Class<?>>iterate(type, t -> t != Object.class, Class::getSuperclass).toList();
  }
}
