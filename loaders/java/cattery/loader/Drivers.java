package cattery.loader;

import java.sql.Driver;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** DriverManager looks for JDBC drivers once per JVM, so each loader has to find its own. */
final class Drivers {
  // ServiceLoader may repeat one failure for ever.
  private static final int MOST_FAILURES = 10;

  private Drivers() {}

  /**
   * Has the drivers that {@code loader} defines register themselves, and returns what went wrong.
   * It must be the thread's context loader.
   */
  static String[] initialise(ClassLoader loader) {
    List<String> failures = new ArrayList<>();
    Iterator<ServiceLoader.Provider<Driver>> providers =
        ServiceLoader.load(Driver.class, loader).stream().iterator();
    while (failures.size() < MOST_FAILURES) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        ServiceLoader.Provider<Driver> provider = providers.next();
        if (provider.type().getClassLoader() == loader) {
          provider.get();
        }
      } catch (ServiceConfigurationError | LinkageError e) {
        failures.add(describe(e));
      }
    }
    return failures.toArray(new String[0]);
  }

  // Called from C++. Left to an app, the one search would initialise shared drivers on its thread.
  private static void spendTheSearch() {
    DriverManager.getDrivers();
  }

  private static String describe(Error failure) {
    String cause = failure.getCause() == null ? "" : ": " + failure.getCause();
    return "A JDBC driver is not available ("
        + failure.getMessage()
        + cause
        + "). Check that its jar and the jars that it needs are there.";
  }
}
