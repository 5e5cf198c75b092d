package cattery.loader;

import java.util.Hashtable;
import javax.naming.CompositeName;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NameAlreadyBoundException;
import javax.naming.NamingException;

/**
 * All that JNDI holds for one generation: the names under "java:", which only the container binds,
 * and the plain names, which are the app's to bind. Any thread may use it.
 */
public final class Namespace {
  /** A binding whose object is made or fetched when it is looked up. */
  public interface Deferred {
    Object get() throws NamingException;

    /** For listings, which must not make the object. */
    String className();
  }

  static final String SCHEME = "java:";

  private static final Namespace OF_NO_APP =
      new Namespace(" The context class loader of this thread belongs to no app.");

  private final NameFolder java = new NameFolder(SCHEME, false);
  private final NameFolder plain = new NameFolder("", true);
  private final String aboutMisses;
  private final Runnable beforeUse;

  /** {@code beforeUse} runs before each use of a name under "java:", and may bind more of them. */
  public Namespace(Runnable beforeUse) {
    this.beforeUse = beforeUse;
    aboutMisses = "";
    NameFolder component = java.newFolder("comp");
    component.entries.put("env", component.newFolder("env"));
    java.entries.put("comp", component);
    java.entries.put("module", component);
  }

  private Namespace(String aboutMisses) {
    this.aboutMisses = aboutMisses;
    beforeUse = () -> {};
  }

  /** That of the app whose loader is the thread's context loader, or lies above it. */
  public static Namespace current() {
    WebappClassLoader app = WebappClassLoader.current();
    return app == null || app.namespace == null ? OF_NO_APP : app.namespace;
  }

  public void attachTo(ClassLoader app) {
    ((WebappClassLoader) app).namespace = this;
  }

  /** An initial context. {@code environment} may be null. */
  public Context open(Hashtable<?, ?> environment) {
    return new NameContext(this, plain, environment);
  }

  /** What is bound to a name that starts with "java:", as it was bound; or null. */
  public Object peek(String name) throws NamingException {
    Name parts = below(new CompositeName(name));
    Object found = java;
    for (int i = 0; i < parts.size() && found != null; i++) {
      found = found instanceof NameFolder folder ? folder.entries.get(parts.get(i)) : null;
    }
    return found;
  }

  /** Binds or rebinds a name that starts with "java:", and makes the contexts that lead to it. */
  public void put(String name, Object value) throws NamingException {
    Name parts = below(new CompositeName(name));
    NameFolder folder = java;
    for (int i = 0; i < parts.size() - 1; i++) {
      if (!(folder.entries.computeIfAbsent(parts.get(i), folder::newFolder)
          instanceof NameFolder next)) {
        throw new NameAlreadyBoundException(
            folder.pathOf(parts.get(i)) + " has a value, so it cannot also hold " + name);
      }
      folder = next;
    }
    if (peek(name) instanceof NameFolder) {
      throw new NameAlreadyBoundException(name + " holds other names, so it cannot have a value");
    }
    folder.entries.put(parts.get(parts.size() - 1), value);
  }

  /** Whether {@link #peek} found a context in place of a value. */
  public static boolean isContext(Object bound) {
    return bound instanceof NameFolder;
  }

  NameFolder java() {
    beforeUse.run();
    return java;
  }

  String aboutMisses() {
    return aboutMisses;
  }

  static boolean isAbsolute(Name name) {
    return !name.isEmpty() && name.get(0).startsWith(SCHEME);
  }

  /** The components of {@code name}, without the scheme and without the empty ones. */
  static Name below(Name name) throws NamingException {
    Name parts = new CompositeName();
    for (int i = 0; i < name.size(); i++) {
      String part = name.get(i).substring(i == 0 && isAbsolute(name) ? SCHEME.length() : 0);
      if (!part.isEmpty()) {
        parts.add(part);
      }
    }
    return parts;
  }
}
