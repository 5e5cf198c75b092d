package cattery.loader;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.tomcat.InstrumentableClassLoader;

/** The loader of one generation of an app. */
public final class WebappClassLoader extends IndexedClassLoader
    implements InstrumentableClassLoader {
  static {
    registerAsParallelCapable();
  }

  // Read from C++.
  private final String app;
  private final int generation;

  private final LogTree logs;
  private final CopyOnWriteArrayList<ClassFileTransformer> transformers =
      new CopyOnWriteArrayList<>();
  private final Set<String> beingTransformed = ConcurrentHashMap.newKeySet();
  private volatile boolean retired;

  /** Null until the app starts. */
  volatile Namespace namespace;

  /** The class that the app's jndi.properties names, or null. */
  volatile String jndiFactory;

  WebappClassLoader(long id, String app, int generation, String[] sources, ClassLoader parent) {
    super(id, app + " generation " + generation, sources, parent);
    this.app = app;
    this.generation = generation;
    logs = new LogTree(app);
  }

  /** The app's loader that {@code loader} is, or lies beneath; otherwise null. */
  static WebappClassLoader above(ClassLoader loader) {
    for (ClassLoader next = loader; next != null; next = next.getParent()) {
      if (next instanceof WebappClassLoader app) {
        return app;
      }
    }
    return null;
  }

  static WebappClassLoader current() {
    return above(Thread.currentThread().getContextClassLoader());
  }

  LogTree logs() {
    return logs;
  }

  @Override
  public void addTransformer(ClassFileTransformer transformer) {
    if (transformer == null) {
      throw new IllegalArgumentException("The transformer for " + getName() + " is null.");
    }
    transformers.addIfAbsent(transformer);
  }

  @Override
  public void removeTransformer(ClassFileTransformer transformer) {
    transformers.remove(transformer);
  }

  @Override
  public ClassLoader copyWithoutTransformers() {
    return copy();
  }

  /** The same, under the name that Spring looks for. */
  public ClassLoader getThrowawayClassLoader() {
    return copy();
  }

  // A transformer may need the very class that it is given, such as a helper of its own. That
  // class is then defined as it is stored.
  @Override
  Class<?> defineRead(String className, ByteBuffer bytes, ProtectionDomain domain) {
    if (transformers.isEmpty() || !beingTransformed.add(className)) {
      return super.defineRead(className, bytes, domain);
    }
    try {
      byte[] stored = new byte[bytes.remaining()];
      bytes.get(stored);
      byte[] woven = transform(className, null, domain, stored);
      Class<?> meanwhile = findLoadedClass(className);
      return meanwhile != null ? meanwhile : defineClass(className, woven, 0, woven.length, domain);
    } finally {
      beingTransformed.remove(className);
    }
  }

  // Called from C++, for a hot swap. The class is null if it has not been loaded.
  private byte[] transformed(String className, Class<?> beingRedefined, byte[] bytes) {
    ProtectionDomain domain = beingRedefined == null ? null : beingRedefined.getProtectionDomain();
    return transform(className, beingRedefined, domain, bytes);
  }

  private byte[] transform(
      String className, Class<?> beingRedefined, ProtectionDomain domain, byte[] stored) {
    String internalName = className.replace('.', '/');
    byte[] bytes = stored;
    for (ClassFileTransformer transformer : transformers) {
      try {
        byte[] changed =
            transformer.transform(
                getUnnamedModule(), this, internalName, beingRedefined, domain, bytes);
        bytes = changed == null ? bytes : changed;
      } catch (IllegalClassFormatException refusal) {
        String by = transformer.getClass().getName();
        Error error = new ClassFormatError(by + " refused " + className + ": " + refusal);
        error.initCause(refusal);
        throw error;
      }
    }
    return bytes;
  }

  @Override
  String explainMiss(String className) {
    if (retired) {
      return className + " (" + getName() + " has stopped, and loads nothing more)";
    }
    if (className.startsWith("org.apache.catalina.")
        || className.startsWith("org.apache.coyote.")) {
      return className
          + " (a class of Tomcat's that Cattery does not have; docs/catalina.md lists those that"
          + " it has)";
    }
    return className;
  }

  // Called from C++, as the thread's context loader. Returns warnings.
  private String[] start() {
    List<String> warnings = new ArrayList<>(AppLogManager.configure(this));
    warnings.addAll(JndiFactory.configure(this));
    warnings.addAll(List.of(Drivers.initialise(this)));
    return warnings.toArray(new String[0]);
  }

  // Called from C++, as the thread's context loader, while the app's classes can still be loaded.
  private void stop() {
    logs.close();
  }

  // Called from C++, once no more URLs are handed out.
  private void retire(String[] jarUrls) throws IOException {
    retired = true;
    transformers.clear();
    for (String jar : jarUrls) {
      closeCachedJar(toUrl(jar));
    }
    signatures.close();
  }

  // The JDK keeps a jar open for good once a jar: URL has been read. Closing its cached JarFile
  // drops it, and ends any streams that the app left open.
  private static void closeCachedJar(URL url) {
    try {
      JarURLConnection connection = (JarURLConnection) url.openConnection();
      connection.setUseCaches(true);
      connection.getJarFile().close();
    } catch (IOException notCached) {
      // A jar that cannot be opened now was not in the cache.
    }
  }
}
