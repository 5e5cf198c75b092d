package cattery.naming;

import cattery.loader.Namespace;
import jakarta.annotation.sql.DataSourceDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.naming.ConfigurationException;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/**
 * The names of one generation, or the shared ones, with the resources behind them. The first to
 * provide a name keeps it. A name is relative to java:comp/env unless it starts with "java:", and a
 * place says where it was written, as "in web.xml" does. Any thread may use it.
 */
public final class Environment {
  private static final String ROOT = "java:comp/env/";
  private static final Pattern OTHER_SCHEME = Pattern.compile("(?!java:)[a-zA-Z][\\w+.-]*:.*");

  /** What is bound to a name that is expected, until something provides it. */
  private record StandIn(String className, Namespace.Deferred substitute, String advice)
      implements Namespace.Deferred {
    @Override
    public Object get() throws NamingException {
      if (substitute == null) {
        throw new NamingException(advice);
      }
      return substitute.get();
    }
  }

  private record Fixed(String className, Object get) implements Namespace.Deferred {}

  private final Namespace namespace;
  private final Scope scope;
  private final String section;
  private final Consumer<String> warnings;
  private final boolean shared;
  private final Map<String, Namespace.Deferred> provided = new LinkedHashMap<>();
  private final List<Resource> resources = new ArrayList<>();
  private final List<Resource> pools = new ArrayList<>();
  private final List<Resource> otherDataSources = new ArrayList<>();

  /** {@code app} is null for the shared one. {@code beforeUse} is as for a Namespace. */
  public Environment(
      String app, ClassLoader loader, Consumer<String> warnings, Runnable beforeUse) {
    this.warnings = warnings;
    shared = app == null;
    section = shared ? "naming" : "apps." + app + ".naming";
    scope = new Scope(loader);
    namespace = new Namespace(beforeUse);
    if (!shared) {
      namespace.attachTo(loader);
    }
  }

  public ClassLoader loader() {
    return scope.loader();
  }

  public Object lookup(String name) throws NamingException {
    return OTHER_SCHEME.matcher(name).matches() && namespace.peek(absolute(name)) == null
        ? InitialContext.doLookup(name)
        : namespace.open(null).lookup(absolute(name));
  }

  /** Whether a lookup finds more than a stand-in. */
  public boolean provides(String name) throws NamingException {
    Object bound = namespace.peek(absolute(name));
    return bound != null && !(bound instanceof StandIn);
  }

  /** {@code written} has the attributes of Tomcat's Resource element, other than the name. */
  public synchronized void addResource(String name, String place, Map<String, String> written)
      throws NamingException {
    if (isTaken(name)) {
      return;
    }
    Attributes attributes = attributes("Resource " + name + " " + place, written);
    String type =
        Objects.requireNonNullElse(attributes.take("type"), Factories.DATA_SOURCE).strip();
    String closeMethod = attributes.take("closeMethod");
    boolean singleton = attributes.with(written).take("singleton", Boolean.class, true);
    String factory = Factories.factoryOf(attributes, type);
    Resource resource =
        new Resource(
            attributes,
            new Resource.Terms(type, singleton, closeMethod, shared),
            Factories.maker(this, absolute(name), type, factory, attributes));
    add(name, resource);
    if (Factories.isOurPool(factory, scope)) {
      pools.add(resource);
    } else if (singleton && type.equals(Factories.DATA_SOURCE)) {
      otherDataSources.add(resource);
    }
  }

  /** {@code settings} are by the names of the elements in web.xml's data-source. */
  public synchronized void addDataSource(
      String name, String place, Map<String, String> settings, Map<String, String> properties)
      throws NamingException {
    if (isTaken(name)) {
      return;
    }
    Map<String, String> written = new LinkedHashMap<>(properties);
    written.putAll(settings);
    Attributes attributes = attributes("Data source " + name + " " + place, written);
    Resource.Terms terms = new Resource.Terms(Factories.DATA_SOURCE, true, null, shared);
    Resource resource = new Resource(attributes, terms, Definitions.maker(attributes));
    add(name, resource);
    pools.add(resource);
  }

  public void addDataSource(DataSourceDefinition definition, String place) throws NamingException {
    addDataSource(
        definition.name(),
        place,
        Definitions.settingsOf(definition),
        Definitions.propertiesOf(definition));
  }

  /** {@code type} may be null. Throws ConfigurationException if the text is not of the type. */
  public synchronized void addEntry(String name, String place, String text, String type)
      throws NamingException {
    if (isTaken(name)) {
      return;
    }
    Entry entry = new Entry("Environment entry " + name + " " + place, text, null, scope.loader());
    if (type != null) {
      entry.declareType(type);
    }
    entry.get();
    provide(name, entry);
  }

  /** {@code type} may be null. */
  public synchronized void addAlias(String name, String target, String type)
      throws NamingException {
    if (!isTaken(name) && !absolute(name).equals(absolute(target))) {
      provide(name, new Alias(this, name, target, type));
    }
  }

  /** False if {@code other} does not have the {@code target}. */
  public synchronized boolean addLink(String name, Environment other, String target)
      throws NamingException {
    Namespace.Deferred linked = other.provided().get(absolute(target));
    if (linked != null && !isTaken(name)) {
      provide(name, linked instanceof Entry entry ? entry.copyFor(scope.loader()) : linked);
    }
    return linked != null;
  }

  /** Links each name of {@code other} to itself. */
  public void addAll(Environment other) throws NamingException {
    for (String name : other.provided().keySet()) {
      addLink(name, other, name);
    }
  }

  /** Gives an entry without a type this one. Throws if its text does not fit. */
  public synchronized void expectEntry(String name, String type) throws NamingException {
    if (namespace.peek(absolute(name)) instanceof Entry entry) {
      entry.declareType(type);
      entry.get();
    }
  }

  /** Warns if nothing provides the name, and binds what Tomcat does then. */
  public synchronized void expectResource(String name, String declaration, String type)
      throws NamingException {
    if (namespace.peek(absolute(name)) != null) {
      return;
    }
    String advice =
        "Nothing provides %s, %s. Define it under %s.resources in conf/cattery.yaml, or as a Resource in context.xml."
            .formatted(name, declaration, section);
    warnings.accept(advice);
    String className = Objects.requireNonNullElse(type, Object.class.getName());
    namespace.put(
        absolute(name), new StandIn(className, substitute(name, className, advice), advice));
  }

  private Namespace.Deferred substitute(String name, String type, String advice) {
    if (type.equals(Factories.DATA_SOURCE)) {
      Connections.Opener none =
          (user, password) -> {
            throw new SQLException(advice);
          };
      return new Fixed(type, new Connections(name, none));
    }
    try {
      Attributes none = attributes("Resource " + name, Map.of());
      return type.equals(Factories.MAIL_SESSION)
          ? new Resource(
              none, new Resource.Terms(type, true, null, false), MailSessions.maker(none))
          : null;
    } catch (ConfigurationException mailIsAbsent) {
      return null;
    }
  }

  /**
   * Makes the data sources that were added since the last call. A setting that our pools reject is
   * thrown; a database that is away is only warned of.
   */
  public void openDataSources() throws NamingException {
    for (Resource pool : drain(pools)) {
      pool.get();
    }
    for (Resource other : drain(otherDataSources)) {
      try {
        other.get();
      } catch (NamingException e) {
        warnings.accept(e.getExplanation() + ". Each lookup tries again.");
      }
    }
  }

  public void close() {
    List<Resource> lastFirst = drain(resources);
    Collections.reverse(lastFirst);
    lastFirst.forEach(Resource::close);
  }

  private synchronized List<Resource> drain(List<Resource> list) {
    List<Resource> all = new ArrayList<>(list);
    list.clear();
    return all;
  }

  private synchronized Map<String, Namespace.Deferred> provided() {
    return new LinkedHashMap<>(provided);
  }

  private boolean isTaken(String name) throws NamingException {
    return provides(name) && !Namespace.isContext(namespace.peek(absolute(name)));
  }

  private void add(String name, Resource resource) throws NamingException {
    provide(name, resource);
    resources.add(resource);
  }

  private void provide(String name, Namespace.Deferred value) throws NamingException {
    namespace.put(absolute(name), value);
    provided.put(absolute(name), value);
  }

  private Attributes attributes(String subject, Map<String, String> written) {
    return new Attributes(subject, written, scope, warnings);
  }

  private static String absolute(String name) {
    return name.startsWith("java:") ? name : ROOT + name;
  }
}
