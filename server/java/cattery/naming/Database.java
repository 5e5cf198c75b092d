package cattery.naming;

import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import javax.naming.ConfigurationException;

/** What both pools need to reach a database. */
final class Database {
  /** By the constants of Connection, which are 0 and then the powers of two. */
  private static final List<String> ISOLATIONS =
      List.of("NONE", "READ_UNCOMMITTED", "READ_COMMITTED", "REPEATABLE_READ", "SERIALIZABLE");

  private Database() {}

  /**
   * The driver of that class, or else the one that takes the URL. The pools would ask
   * DriverManager, which hides from them each driver that is in lib/ or in an app.
   */
  static Driver driver(Attributes resource, String className, String url) throws SQLException {
    return resource.scope.call(() -> findDriver(resource, className, url));
  }

  private static Driver findDriver(Attributes resource, String className, String url)
      throws SQLException {
    if (url == null || url.isBlank()) {
      throw new SQLException(resource.subject + ": the attribute url is missing");
    }
    try {
      if (className == null || className.isBlank()) {
        return providerFor(resource, url);
      }
      if (!(resource.load("driver", className).getConstructor().newInstance()
          instanceof Driver driver)) {
        throw resource.refusal(className + " is no JDBC driver");
      }
      if (!driver.acceptsURL(url)) {
        throw resource.refusal(className + " does not take a url that starts with " + kindOf(url));
      }
      return driver;
    } catch (ConfigurationException e) {
      throw new SQLException(e.getMessage());
    } catch (ReflectiveOperationException | ServiceConfigurationError | LinkageError e) {
      throw new SQLException(resource.subject + ": its driver cannot be loaded: " + e, e);
    }
  }

  private static Driver providerFor(Attributes resource, String url)
      throws SQLException, ConfigurationException {
    for (Driver driver : ServiceLoader.load(Driver.class, resource.scope.loader())) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    throw resource.refusal(
        "no JDBC driver takes a url that starts with "
            + kindOf(url)
            + ". Put its jar in lib/, or name it in driverClassName");
  }

  private static String kindOf(String url) {
    return '"' + url.replaceFirst("(?s)^((\\w*:){0,2}).*", "$1") + '"';
  }

  /**
   * Works with physical connections in the name of whoever has the {@code driver}. One in lib/
   * makes threads as it opens or closes its first connection, and they outlive any app.
   */
  static <T> T through(Object driver, Attributes resource, Scope.Call<T, SQLException> work)
      throws SQLException {
    try {
      return new Scope(driver.getClass().getClassLoader()).call(work);
    } catch (SQLException e) {
      throw resource.secrets.hideIn(e);
    }
  }

  /** Turns the name of an isolation level into the number that the pools' setters take. */
  static void numberIsolation(Attributes resource) throws ConfigurationException {
    String key = "defaultTransactionIsolation";
    String text = resource.rest().getOrDefault(key, "-1").strip().toUpperCase(Locale.ROOT);
    if (!text.matches("-?\\d+")) {
      int index = ISOLATIONS.indexOf(text.replace("TRANSACTION_", ""));
      if (index < 0) {
        throw resource.refusal("the isolation level must be one of " + ISOLATIONS);
      }
      resource.rest().put(key, String.valueOf((1 << index) / 2));
    }
  }
}
