package cattery.servlet;

import java.util.Map;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** The JNDI environment of one generation. */
final class Naming {
  /** Runs nothing of the app's. */
  Naming(Tree plan, ClassLoader loader, AppLog log) {}

  /** Called from C++, before any app starts. Returns null, or what is wrong with the settings. */
  static String startShared(ClassLoader loader, Map<?, ?> settings) {
    return null;
  }

  /** Called from C++, after the last app has stopped. */
  static void stopShared() {}

  /** Before any code of the app's runs. */
  void start() throws NamingException {}

  /** After the last code of the app's has run, whether or not it started. */
  void stop() {}

  /**
   * What the app finds under {@code name}, which is relative to java:comp/env unless it starts with
   * "java:". Every app finds the shared resources too.
   */
  Object lookup(String name) throws NamingException {
    return new InitialContext().lookup(name.startsWith("java:") ? name : "java:comp/env/" + name);
  }
}
