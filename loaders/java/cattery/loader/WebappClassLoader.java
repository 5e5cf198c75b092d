package cattery.loader;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;

/** The loader of one generation of an app. */
public final class WebappClassLoader extends IndexedClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final LogTree logs;
  private volatile boolean retired;

  /** Null until the app starts. */
  volatile Namespace namespace;

  /** The class that the app's jndi.properties names, or null. */
  volatile String jndiFactory;

  WebappClassLoader(long id, String app, int generation, String[] sources, ClassLoader parent) {
    super(id, app + " generation " + generation, sources, parent);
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
  private void retire(String[] jarUrls) {
    retired = true;
    for (String jar : jarUrls) {
      closeCachedJar(toUrl(jar));
    }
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
