package cattery.servlet;

import cattery.naming.Environment;
import java.util.List;
import java.util.Map;
import javax.naming.ConfigurationException;
import javax.naming.NamingException;

/** The JNDI environment of one generation: what the settings and the descriptors put there. */
final class Naming {
  private static final String IN_YAML = "in cattery.yaml";
  private static final String IN_CONTEXT = "in context.xml";
  private static final String IN_WEB_XML = "in web.xml";

  private static volatile Environment shared;

  private final Tree settings;
  private final Tree model;
  private final AppLog log;
  private final Environment environment;
  private Runnable annotations;
  private volatile boolean annotationsDue;

  /** Runs nothing of the app's. */
  Naming(Tree plan, ClassLoader loader, AppLog log) {
    this.log = log;
    settings = plan.tree("naming");
    model = plan.tree("model");
    environment = new Environment(plan.text("name"), loader, log::warn, this::readAnnotations);
  }

  /** Called from C++, before any app starts. Returns null, or what is wrong with the settings. */
  static String startShared(ClassLoader loader, Map<?, ?> settings) {
    shared = new Environment(null, loader, text -> Host.log(Host.WARNING, null, text), () -> {});
    try {
      addSettings(shared, new Tree(settings));
      shared.openDataSources();
      return null;
    } catch (NamingException e) {
      stopShared();
      return e.getExplanation() + ".";
    }
  }

  /** Called from C++, after the last app has stopped. */
  static void stopShared() {
    if (shared != null) {
      shared.close();
    }
  }

  /** Before any code of the app's runs. The sources come in the order of their rank. */
  void start() throws NamingException {
    List<Tree> references = model.trees("references");
    addSettings(environment, settings);
    for (Map.Entry<String, String> link : settings.params("links").entrySet()) {
      if (!link(link.getKey(), link.getValue())) {
        throw new ConfigurationException(brokenLink(link.getKey(), IN_YAML, link.getValue()));
      }
    }
    addContext(model.tree("context"));
    addValues(references, true);
    if (shared != null) {
      environment.addAll(shared);
    }
    addValues(references, false);
    for (Tree source : model.trees("data_sources")) {
      environment.addDataSource(
          source.text("name"), IN_WEB_XML, source.params("settings"), source.params("properties"));
    }
    annotationsDue = true;
    environment.openDataSources();
    for (Tree reference : references) {
      expect(reference);
    }
  }

  /** After the last code of the app's has run, whether or not it started. */
  void stop() {
    environment.close();
  }

  /**
   * What the app finds under {@code name}, which is relative to java:comp/env unless it starts with
   * "java:". Every app finds the shared resources too.
   */
  Object lookup(String name) throws NamingException {
    return environment.lookup(name);
  }

  Environment environment() {
    return environment;
  }

  /** {@code reader} binds what annotations declare. An app that never uses JNDI is spared it. */
  synchronized void setAnnotationReader(Runnable reader) {
    annotations = reader;
  }

  /** Runs the reader, unless that has been done. */
  void readAnnotations() {
    if (annotationsDue) {
      synchronized (this) {
        Runnable reader = annotations;
        annotations = null;
        if (reader != null) {
          reader.run();
          annotationsDue = false;
        }
      }
    }
  }

  private static void addSettings(Environment into, Tree settings) throws NamingException {
    Tree resources = settings.tree("resources");
    for (Object name : resources.fields().keySet()) {
      into.addResource((String) name, IN_YAML, resources.params((String) name));
    }
    Tree entries = settings.tree("environment");
    for (Object name : entries.fields().keySet()) {
      Tree entry = entries.tree((String) name);
      String type = entry.text("type");
      into.addEntry((String) name, IN_YAML, entry.text("value"), type.isEmpty() ? null : type);
    }
  }

  private void addContext(Tree context) throws NamingException {
    for (Tree resource : context.trees("resources")) {
      environment.addResource(resource.text("name"), IN_CONTEXT, resource.params("attributes"));
    }
    for (Tree link : context.trees("resource_links")) {
      String name = link.text("name");
      if (!link(name, link.text("global")) && !environment.provides(name)) {
        log.warn(brokenLink(name, IN_CONTEXT, link.text("global")) + ".");
      }
    }
  }

  private boolean link(String name, String target) throws NamingException {
    return shared != null && environment.addLink(name, shared, target);
  }

  private static String brokenLink(String name, String place, String target) {
    return "The link %s %s leads to %s, which is not shared. Define that under the top-level naming"
            .formatted(name, place, target)
        + " in conf/cattery.yaml, and restart";
  }

  private void addValues(List<Tree> references, boolean fromContext) throws NamingException {
    for (Tree reference : references) {
      if (reference.flag("from_context", false) != fromContext) {
        continue;
      }
      String name = reference.text("name");
      String type = reference.text("type");
      String value = reference.text("value");
      String target = reference.text("lookup_name");
      if (target != null && (value == null || value.isEmpty())) {
        environment.addAlias(name, target, type);
      } else if (value != null) {
        addValue(name, fromContext ? IN_CONTEXT : IN_WEB_XML, value, type);
      }
    }
  }

  // Tomcat starts an app in spite of such a fault, and some WARs have one that never matters.
  private void addValue(String name, String place, String value, String type)
      throws NamingException {
    try {
      environment.addEntry(name, place, value, type);
    } catch (ConfigurationException e) {
      boolean isFlag = Boolean.class.getName().equals(type);
      log.warn(e.getExplanation() + (isFlag ? ". It is taken as false." : ". It is left out."));
      if (isFlag) {
        environment.addEntry(name, place, "false", type);
      }
    }
  }

  private void expect(Tree reference) throws NamingException {
    String kind = reference.text("kind");
    String name = reference.text("name");
    String type = reference.text("type");
    if (kind.equals("env-entry")) {
      if (type != null) {
        environment.expectEntry(name, type);
      }
    } else if (!kind.startsWith("persistence-") && !environment.provides(name)) {
      readAnnotations();
      environment.expectResource(name, "a " + kind + " " + IN_WEB_XML, type);
    }
  }
}
