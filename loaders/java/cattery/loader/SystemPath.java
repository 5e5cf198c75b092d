package cattery.loader;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What lies above our loaders: the JDK and its agents, without the jar that holds this class. */
final class SystemPath {
  private static final ClassLoader SYSTEM = ClassLoader.getSystemClassLoader();
  private static final String OWN_JAR =
      "jar:" + SystemPath.class.getProtectionDomain().getCodeSource().getLocation() + "!/";
  private static final Map<String, Module> MODULES_BY_PACKAGE = new HashMap<>();

  // The JDK asks the context loader for the two factories, and apps cast their loader to the third.
  private static final Set<String> LENT =
      Set.of(
          "cattery.loader.JndiFactory",
          "org.apache.naming.java.javaURLContextFactory",
          "org.apache.tomcat.InstrumentableClassLoader");

  static {
    for (Module module : ModuleLayer.boot().modules()) {
      for (String name : module.getPackages()) {
        MODULES_BY_PACKAGE.put(name, module);
      }
    }
  }

  private SystemPath() {}

  /** Whether this is one of the few classes of this jar that every loader gives out. */
  static boolean lends(String className) {
    return className != null && LENT.contains(className);
  }

  static URL resource(String name) {
    URL url = SYSTEM.getResource(name);
    return url == null || isOwn(url) ? null : url;
  }

  static List<URL> resources(String name) throws IOException {
    List<URL> urls = Collections.list(SYSTEM.getResources(name));
    urls.removeIf(SystemPath::isOwn);
    return urls;
  }

  private static boolean isOwn(URL url) {
    return url.toString().startsWith(OWN_JAR);
  }

  // The rest is called from C++.

  private static int javaVersion() {
    return Runtime.version().feature();
  }

  private static String[] packages() {
    return MODULES_BY_PACKAGE.keySet().toArray(new String[0]);
  }

  /** Where a resource is, or a class's file, as URLs. */
  private static String[] locate(String path, String className) throws IOException {
    if (lends(className)) {
      return new String[] {OWN_JAR + path};
    }
    List<URL> urls = resources(path);
    String[] found = new String[urls.size()];
    for (int i = 0; i < found.length; i++) {
      found[i] = urls.get(i).toString();
    }
    return found;
  }

  /** For a name in one of the packages. A miss is null, and throws nothing on the way. */
  private static Class<?> fromModule(String name) {
    return Class.forName(MODULES_BY_PACKAGE.get(name.substring(0, name.lastIndexOf('.'))), name);
  }

  static Class<?> fromLoader(String name) {
    try {
      return SYSTEM.loadClass(name);
    } catch (ClassNotFoundException miss) {
      return null;
    }
  }
}
