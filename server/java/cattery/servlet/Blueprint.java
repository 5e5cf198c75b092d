package cattery.servlet;

import cattery.loader.WebappClassLoader;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.servlet.ServletException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a class asks of the container, by annotations and through the descriptors. A superclass's
 * part comes first in each list. It refers to nothing of the app's but that class.
 */
final class Blueprint {
  /**
   * A name that a class expects.
   *
   * @param lookup the name that it stands for, or empty
   * @param member the field or setter that receives its value, or null
   * @param annotated false if a descriptor has declared it
   */
  record Need(
      String name,
      Class<?> type,
      String lookup,
      AccessibleObject member,
      String owner,
      boolean annotated) {}

  private static final Set<String> FOREIGN_REFERENCES =
      Set.of(
          "jakarta.ejb.EJB",
          "jakarta.persistence.PersistenceContext",
          "jakarta.persistence.PersistenceUnit",
          "jakarta.xml.ws.WebServiceRef");

  final List<DataSourceDefinition> dataSources = new ArrayList<>();
  final List<Need> needs = new ArrayList<>();
  final List<Method> postConstruct = new ArrayList<>();
  final List<Method> preDestroy = new ArrayList<>();

  Blueprint(Class<?> component, Tree model) throws ServletException {
    Set<String> overriding = new HashSet<>();
    for (Class<?> type = component; mayAsk(type); type = type.getSuperclass()) {
      List<Method> methods = new ArrayList<>(List.of(type.getDeclaredMethods()));
      methods.removeIf(Method::isBridge);
      List<Method> live = new ArrayList<>();
      for (Method method : methods) {
        if (Modifier.isPrivate(method.getModifiers()) || overriding.add(signatureOf(method))) {
          live.add(method);
        }
      }
      // An override with a narrower parameter shows only by its bridge.
      Arrays.stream(type.getDeclaredMethods())
          .filter(method -> method.isBridge() && narrows(methods, method))
          .forEach(bridge -> overriding.add(signatureOf(bridge)));

      boolean annotations = !model.flag("metadata_complete", false);
      List<Need> own = targetsIn(type, methods, model);
      if (annotations) {
        readAnnotations(type, live, own);
      }
      needs.addAll(0, own);
      List<Method> marked = annotations ? live : List.of();
      addCallback(postConstruct, type, marked, PostConstruct.class, model.tree("post_constructs"));
      addCallback(preDestroy, type, marked, PreDestroy.class, model.tree("pre_destroys"));
    }
  }

  private static boolean mayAsk(Class<?> type) {
    return type != null && !type.getModule().isNamed() && !type.getName().startsWith("jakarta.");
  }

  private static String signatureOf(Method method) {
    return method.getName() + Arrays.toString(method.getParameterTypes());
  }

  // The compiler also makes a bridge where a public class merely inherits from a hidden one.
  private static boolean narrows(List<Method> methods, Method bridge) {
    return methods.stream()
        .anyMatch(
            method ->
                method.getName().equals(bridge.getName())
                    && method.getParameterCount() == bridge.getParameterCount());
  }

  private static List<Need> targetsIn(Class<?> type, List<Method> methods, Tree model)
      throws ServletException {
    List<Need> found = new ArrayList<>();
    for (Tree reference : model.trees("references")) {
      for (Tree target : reference.trees("injection_targets")) {
        if (target.text("class_name").equals(type.getName())) {
          AccessibleObject member = memberNamed(target.text("name"), type, methods);
          found.add(need(reference.text("name"), "", member, type, false));
        }
      }
    }
    return found;
  }

  private static AccessibleObject memberNamed(String name, Class<?> type, List<Method> methods)
      throws ServletException {
    for (Method method : methods) {
      if (isSetter(method) && nameOf(method).equals(name)) {
        return method;
      }
    }
    try {
      return type.getDeclaredField(name);
    } catch (NoSuchFieldException e) {
      throw new ServletException(
          "An injection-target names %s, but %s declares no such field or setter"
              .formatted(name, type.getName()));
    }
  }

  private void readAnnotations(Class<?> type, List<Method> methods, List<Need> found)
      throws ServletException {
    dataSources.addAll(List.of(type.getDeclaredAnnotationsByType(DataSourceDefinition.class)));
    List<AccessibleObject> members = new ArrayList<>(List.of(type.getDeclaredFields()));
    members.addAll(methods);
    members.removeAll(found.stream().map(Need::member).toList());
    for (AccessibleObject member : members) {
      for (Annotation annotation : member.getDeclaredAnnotations()) {
        if (annotation instanceof Resource resource) {
          found.add(need(resource.name(), resource.lookup(), member, type, true));
        } else if (isForeignReference(annotation.annotationType())) {
          found.add(need(nameIn(annotation), "", member, type, true));
        }
      }
    }
    for (Resource resource : type.getDeclaredAnnotationsByType(Resource.class)) {
      if (resource.name().isEmpty()) {
        throw new ServletException("@Resource on the class " + type.getName() + " needs a name");
      }
      found.add(
          new Need(
              resource.name(), resource.type(), resource.lookup(), null, type.getName(), true));
    }
  }

  // With the API inside the WAR, the annotation is meant for a framework there, as on Tomcat.
  private static boolean isForeignReference(Class<?> annotation) {
    return FOREIGN_REFERENCES.contains(annotation.getName())
        && !(annotation.getClassLoader() instanceof WebappClassLoader);
  }

  private static String nameIn(Annotation annotation) throws ServletException {
    try {
      return (String) annotation.annotationType().getMethod("name").invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new ServletException(annotation + " has no name", e);
    }
  }

  private static Need need(
      String name, String lookup, AccessibleObject member, Class<?> owner, boolean annotated)
      throws ServletException {
    if (member instanceof Method method && !isSetter(method)) {
      throw new ServletException(
          "Cannot inject through " + method + ". Make it a setter with one parameter");
    }
    member.setAccessible(true);
    String property = member instanceof Field field ? field.getName() : nameOf((Method) member);
    return new Need(
        name.isEmpty() ? owner.getName() + "/" + property : name,
        member instanceof Field field ? field.getType() : ((Method) member).getParameterTypes()[0],
        lookup,
        member,
        owner.getName() + "." + property,
        annotated);
  }

  private static boolean isSetter(Method method) {
    return method.getParameterCount() == 1 && method.getName().matches("set.+");
  }

  /** As JavaBeans have it: setUrl sets url, and setURL sets URL. */
  private static String nameOf(Method setter) {
    String rest = setter.getName().substring("set".length());
    return rest.length() > 1 && Character.isUpperCase(rest.charAt(1))
        ? rest
        : Character.toLowerCase(rest.charAt(0)) + rest.substring(1);
  }

  private static void addCallback(
      List<Method> callbacks,
      Class<?> type,
      List<Method> candidates,
      Class<? extends Annotation> annotation,
      Tree declared)
      throws ServletException {
    String role = annotation.getSimpleName() + " method";
    String name = declared.text(type.getName());
    List<Method> found;
    try {
      found =
          name != null
              ? List.of(type.getDeclaredMethod(name))
              : candidates.stream().filter(each -> each.isAnnotationPresent(annotation)).toList();
    } catch (NoSuchMethodException e) {
      throw new ServletException(
          "web.xml names %s() as the %s of %s, which declares no such method"
              .formatted(name, role, type.getName()));
    }
    if (found.size() > 1) {
      throw new ServletException(type.getName() + " has more than one " + role + ". Keep one");
    }
    for (Method method : found) {
      if (method.getParameterCount() > 0 || Modifier.isStatic(method.getModifiers())) {
        throw new ServletException(
            "A " + role + " takes no parameters and is not static, unlike " + method);
      }
      method.setAccessible(true);
      callbacks.add(0, method);
    }
  }
}
