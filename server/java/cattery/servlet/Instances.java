package cattery.servlet;

import cattery.naming.Environment;
import cattery.naming.Values;
import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.servlet.ServletException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.naming.NamingException;

/** Makes a generation's components, injects their resources and calls their life-cycle methods. */
final class Instances {
  /** Unlike a map, it lets a page that was compiled again be unloaded. */
  private static final class Blueprints extends ClassValue<AtomicReference<Blueprint>> {
    @Override
    protected AtomicReference<Blueprint> computeValue(Class<?> type) {
      return new AtomicReference<>();
    }
  }

  private final Tree model;
  private final Naming naming;
  private final Environment environment;
  private final AppLog log;
  private final Blueprints prepared = new Blueprints();

  Instances(Tree model, Naming naming, AppLog log) {
    this.model = model;
    this.naming = naming;
    this.log = log;
    environment = naming.environment();
    naming.setAnnotationReader(this::bindDeclaredComponents);
  }

  /** A new instance, with its resources injected and its post-construct methods called. */
  <T> T make(Class<T> type) throws ServletException {
    Blueprint blueprint = blueprintOf(type);
    T instance;
    try {
      instance = type.getConstructor().newInstance();
    } catch (InvocationTargetException e) {
      throw new ServletException(type.getName() + " could not be created", e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new ServletException(
          type.getName() + " must be a public class with a public constructor without parameters",
          e);
    }
    prepare(instance, blueprint);
    return instance;
  }

  /** Does the same for an instance that the caller made. */
  void prepare(Object instance) throws ServletException {
    prepare(instance, blueprintOf(instance.getClass()));
  }

  /**
   * Calls its pre-destroy methods, and logs their failures. It leaves alone a class that was never
   * made or prepared here, since such an instance is some framework's to end.
   */
  void dispose(Object instance) {
    Blueprint blueprint = prepared.get(instance.getClass()).get();
    if (blueprint != null) {
      for (Method method : blueprint.preDestroy) {
        log.attempt(instance, "@PreDestroy", () -> method.invoke(instance));
      }
    }
  }

  private void prepare(Object instance, Blueprint blueprint) throws ServletException {
    try {
      for (Blueprint.Need need : blueprint.needs) {
        inject(instance, need);
      }
      for (Method method : blueprint.postConstruct) {
        method.invoke(instance);
      }
    } catch (ReflectiveOperationException e) {
      throw new ServletException(
          instance.getClass().getName() + " could not be created",
          Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private void inject(Object instance, Blueprint.Need need)
      throws ServletException, ReflectiveOperationException {
    Object value;
    try {
      if (need.member() == null || goesWithout(need)) {
        return;
      }
      value = environment.lookup(need.name());
    } catch (NamingException e) {
      throw new ServletException("Cannot inject " + need.name() + " into " + need.owner(), e);
    }
    try {
      if (need.member() instanceof Field field) {
        field.set(instance, value);
      } else {
        ((Method) need.member()).invoke(instance, value);
      }
    } catch (IllegalArgumentException quotesTheValue) {
      throw new ServletException(
          "Cannot inject %s into %s: it is a %s of %s, not a %s of %s"
              .formatted(
                  need.name(),
                  need.owner(),
                  value == null ? null : value.getClass().getName(),
                  value == null ? null : originOf(value.getClass()),
                  need.type().getName(),
                  originOf(need.type())));
    }
  }

  private static String originOf(Class<?> type) {
    return type.getModule().isNamed() ? "the JDK" : String.valueOf(type.getClassLoader());
  }

  /** An environment entry without a value leaves its member as the constructor set it. */
  private boolean goesWithout(Blueprint.Need need) throws NamingException {
    return Values.isSimple(need.type()) && !environment.provides(need.name());
  }

  private Blueprint blueprintOf(Class<?> type) throws ServletException {
    AtomicReference<Blueprint> known = prepared.get(type);
    if (known.get() == null) {
      Blueprint blueprint = new Blueprint(type, model);
      if (!blueprint.needs.isEmpty() || !blueprint.dataSources.isEmpty()) {
        naming.readAnnotations();
        try {
          provide(blueprint, type);
          expect(blueprint);
          warnOfMissingValues(blueprint);
        } catch (NamingException e) {
          throw new ServletException(type.getName() + " could not be created", e);
        }
      }
      known.set(blueprint);
    }
    return known.get();
  }

  /** What one component declares is there for all, even before that one is made. */
  private void bindDeclaredComponents() {
    List<Blueprint> blueprints = new ArrayList<>();
    for (String name : declaredClasses()) {
      attempt(
          () -> {
            Class<?> type = Class.forName(name, false, environment.loader());
            Blueprint blueprint = new Blueprint(type, model);
            provide(blueprint, type);
            blueprints.add(blueprint);
          });
    }
    blueprints.forEach(blueprint -> attempt(() -> expect(blueprint)));
  }

  private void attempt(AppLog.Step step) {
    try {
      step.run();
    } catch (NamingException e) {
      log.warn(e.getExplanation() + ".");
    } catch (Exception | LinkageError e) {
      // It comes up again when the component is made, and then it has somebody to fail.
    }
  }

  private List<String> declaredClasses() {
    Stream<String> named =
        Stream.concat(model.trees("filters").stream(), model.trees("servlets").stream())
            .map(component -> component.text("class_name"))
            .filter(Objects::nonNull);
    return Stream.concat(model.texts("listeners").stream(), named).distinct().toList();
  }

  private void provide(Blueprint blueprint, Class<?> type) throws NamingException {
    for (DataSourceDefinition definition : blueprint.dataSources) {
      environment.addDataSource(definition, "on " + type.getName());
    }
    for (Blueprint.Need need : blueprint.needs) {
      if (!need.lookup().isEmpty()) {
        environment.addAlias(need.name(), need.lookup(), need.type().getName());
      }
    }
    environment.openDataSources();
  }

  private void expect(Blueprint blueprint) throws NamingException {
    for (Blueprint.Need need : blueprint.needs) {
      String type = Values.boxed(need.type()).getName();
      if (Values.isSimple(need.type())) {
        environment.expectEntry(need.name(), type);
      } else if (need.annotated()) {
        environment.expectResource(need.name(), "which " + need.owner() + " asks for", type);
      }
    }
  }

  private void warnOfMissingValues(Blueprint blueprint) throws NamingException {
    for (Blueprint.Need need : blueprint.needs) {
      if (need.member() != null
          && goesWithout(need)
          && model.trees("references").stream()
              .noneMatch(reference -> need.name().endsWith(reference.text("name")))) {
        log.warn(
            "No environment entry is named %s, so nothing is injected into %s."
                .formatted(need.name(), need.owner()));
      }
    }
  }
}
