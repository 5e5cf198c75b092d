package cattery.loader;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;

/**
 * The Java shell of a loader whose index and search order are in C++. It is a URLClassLoader
 * because scanners and compilers ask such a loader for its class path; the superclass never opens
 * the URLs.
 */
public class IndexedClassLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  final Signatures signatures = new Signatures();
  private final long id;
  private final String name;
  private final ProtectionDomain[] domains;

  IndexedClassLoader(long id, String name, String[] sources, ClassLoader parent) {
    this(id, name, toUrls(sources).toArray(new URL[0]), parent);
  }

  private IndexedClassLoader(long id, String name, URL[] urls, ClassLoader parent) {
    super(urls, parent);
    this.id = id;
    this.name = name;
    domains = new ProtectionDomain[urls.length];
    for (int i = 0; i < urls.length; i++) {
      CodeSource source = new CodeSource(urls[i], (CodeSigner[]) null);
      domains[i] = new ProtectionDomain(source, null, this, null);
    }
  }

  // The JVM would put a name given to the superclass in front of every frame of a stack trace.
  @Override
  public String getName() {
    return name;
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[" + name + "]";
  }

  @Override
  protected Class<?> loadClass(String className, boolean resolve) throws ClassNotFoundException {
    return SystemPath.lends(className)
        ? SystemPath.fromLoader(className)
        : orNotFound(lookUp(className), className);
  }

  @Override
  protected Class<?> findClass(String className) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(className)) {
      Class<?> loaded = findLoadedClass(className);
      boolean own = loaded != null && loaded.getClassLoader() == this;
      return own ? loaded : orNotFound(defineOwn(id, className), className);
    }
  }

  /**
   * Loads a class and names the step that answered: "cache", "loaded", "system", "self" or
   * "parent". Null if none did.
   */
  public String loadAndNameStep(String className) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(className)) {
      return step(id, className);
    }
  }

  @Override
  public URL getResource(String resource) {
    for (String url : locate(id, Objects.requireNonNull(resource), false)) {
      URL found = url == null ? SystemPath.resource(resource) : toUrl(url);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  @Override
  public Enumeration<URL> getResources(String resource) throws IOException {
    List<URL> found = new ArrayList<>();
    for (String url : locate(id, Objects.requireNonNull(resource), false)) {
      found.addAll(url == null ? SystemPath.resources(resource) : List.of(toUrl(url)));
    }
    return Collections.enumeration(found);
  }

  @Override
  public InputStream getResourceAsStream(String resource) {
    try {
      byte[] bytes = readSmall(id, Objects.requireNonNull(resource));
      if (bytes != null) {
        return new ByteArrayInputStream(bytes);
      }
      URL url = getResource(resource);
      return url == null ? null : url.openStream();
    } catch (IOException unreadable) {
      return null;
    }
  }

  @Override
  public URL findResource(String resource) {
    String[] urls = locate(id, Objects.requireNonNull(resource), true);
    return urls.length == 0 ? null : toUrl(urls[0]);
  }

  @Override
  public Enumeration<URL> findResources(String resource) {
    return Collections.enumeration(toUrls(locate(id, Objects.requireNonNull(resource), true)));
  }

  /** The message for a class that is not found. */
  String explainMiss(String className) {
    return className;
  }

  /** A loader that searches as this one does, and defines classes of its own. */
  final ClassLoader copy() {
    return new IndexedClassLoader(-id, "copy of " + name, getURLs(), getParent());
  }

  /** Makes a class of the bytes that were read for it. */
  Class<?> defineRead(String className, ByteBuffer bytes, ProtectionDomain domain) {
    return defineClass(className, bytes, domain);
  }

  /** Null for a miss, so that one costs no exception on its way through the parents. */
  private Class<?> lookUp(String className) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(className)) {
      return load(id, className);
    }
  }

  private Class<?> orNotFound(Class<?> type, String className) throws ClassNotFoundException {
    if (type == null) {
      throw new ClassNotFoundException(explainMiss(className));
    }
    return type;
  }

  // Called from C++.
  private Class<?> fromParent(String className) throws ClassNotFoundException {
    return ((IndexedClassLoader) getParent()).lookUp(className);
  }

  // Called from C++. The buffer is valid only during the call.
  private Class<?> define(
      String className, ByteBuffer bytes, int source, boolean sealed, boolean signed) {
    ProtectionDomain domain = domains[source];
    try {
      domain = signed ? signatures.domainOf(className, bytes, domain) : domain;
    } catch (IOException e) {
      // Such as for want of descriptors. The JVM would remember a class that was not found.
      throw new InternalError("The signature of " + className + " cannot be read", e);
    }
    int dot = className.lastIndexOf('.');
    if (dot > 0) {
      ensurePackage(className.substring(0, dot), source, sealed);
    }
    return defineRead(className, bytes, domain);
  }

  private void ensurePackage(String packageName, int source, boolean sealed) {
    URL location = domains[source].getCodeSource().getLocation();
    Package known = getDefinedPackage(packageName);
    if (known == null) {
      String[] facts = describePackage(id, source, packageName);
      URL seal = sealed ? location : null;
      try {
        definePackage(
            packageName, facts[0], facts[1], facts[2], facts[3], facts[4], facts[5], seal);
        return;
      } catch (IllegalArgumentException definedMeanwhile) {
        known = getDefinedPackage(packageName);
      }
    }
    if (known.isSealed() && !known.isSealed(location)) {
      throw new SecurityException(
          "sealing violation: package " + packageName + " is sealed, and not by " + location);
    }
    if (sealed && !known.isSealed()) {
      throw new SecurityException(
          "sealing violation: "
              + location
              + " seals package "
              + packageName
              + ", which already has classes from elsewhere");
    }
  }

  private static List<URL> toUrls(String[] urls) {
    List<URL> parsed = new ArrayList<>(urls.length);
    for (String url : urls) {
      parsed.add(toUrl(url));
    }
    return parsed;
  }

  static URL toUrl(String url) {
    try {
      return new URL(url);
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(url, e);
    }
  }

  // Once the loader is closed its id finds nothing, and these answer as for an empty class path.
  // A copy has its original's id, negated.

  private native Class<?> load(long id, String className) throws ClassNotFoundException;

  private native String step(long id, String className) throws ClassNotFoundException;

  private native Class<?> defineOwn(long id, String className) throws ClassNotFoundException;

  /** URLs in search order. Unless {@code own}, a null marks the place of the system's. */
  private static native String[] locate(long id, String resource, boolean own);

  /** Null unless the winner is a small file in an index, and not in a signed jar. */
  private static native byte[] readSmall(long id, String resource) throws IOException;

  /** Title, version and vendor of the specification, then of the implementation. */
  private static native String[] describePackage(long id, int source, String packageName);
}
