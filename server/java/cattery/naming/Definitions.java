package cattery.naming;

import jakarta.annotation.sql.DataSourceDefinition;
import java.sql.Driver;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import javax.naming.ConfigurationException;
import javax.sql.DataSource;

/** Pools for web.xml's data-source element and for its annotation. */
final class Definitions {
  private static final Map<String, String> OF_THE_POOL =
      Map.of(
          "initial-pool-size", "initialSize",
          "max-pool-size", "maxTotal",
          "min-pool-size", "minIdle",
          "isolation-level", "defaultTransactionIsolation");

  private static final Map<String, String> OF_THE_VENDOR =
      Map.of(
          "url", "url",
          "user", "user",
          "password", "password",
          "server-name", "serverName",
          "port-number", "portNumber",
          "database-name", "databaseName",
          "login-timeout", "loginTimeout");

  private Definitions() {}

  /** The annotation's values under the names of the elements, without those left at a default. */
  static Map<String, String> settingsOf(DataSourceDefinition definition) {
    Map<String, String> settings = new LinkedHashMap<>();
    Map.of(
            "class-name", definition.className(),
            "url", definition.url(),
            "user", definition.user(),
            "password", definition.password(),
            "database-name", definition.databaseName(),
            "server-name", definition.url().isEmpty() ? definition.serverName() : "")
        .forEach((name, text) -> settings.put(name, text.isEmpty() ? null : text));
    Map.of(
            "port-number", definition.portNumber(),
            "login-timeout", definition.loginTimeout() == 0 ? -1 : definition.loginTimeout(),
            "isolation-level", definition.isolationLevel(),
            "initial-pool-size", definition.initialPoolSize(),
            "max-pool-size", definition.maxPoolSize(),
            "min-pool-size", definition.minPoolSize(),
            "max-idle-time", definition.maxIdleTime(),
            "max-statements", definition.maxStatements())
        .forEach((name, number) -> settings.put(name, number < 0 ? null : number.toString()));
    settings.values().removeIf(value -> value == null);
    return settings;
  }

  static Map<String, String> propertiesOf(DataSourceDefinition definition) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (String property : definition.properties()) {
      String[] sides = property.split("=", 2);
      properties.put(sides[0].strip(), sides.length == 1 ? "" : sides[1]);
    }
    return properties;
  }

  /** {@code definition} holds the settings, and beside them the properties. */
  static Resource.Maker maker(Attributes definition) throws ConfigurationException {
    String className = definition.take("class-name");
    if (className == null) {
      throw definition.refusal("the class-name is missing");
    }
    Class<?> type = definition.load("class", className);
    Map<String, String> pool = takePoolSettings(definition);
    if (Driver.class.isAssignableFrom(type)) {
      pool.put("driverClassName", type.getName());
      move(definition, Map.of("url", "url", "user", "username", "password", "password"), pool);
      OF_THE_VENDOR.keySet().forEach(definition::take);
      pool.put(
          "connectionProperties",
          definition.rest().entrySet().stream()
              .map(Object::toString)
              .collect(Collectors.joining(";")));
      return () -> new DbcpPool(definition.with(pool), null);
    }
    if (!DataSource.class.isAssignableFrom(type)) {
      throw definition.refusal(className + " is neither a DataSource nor a Driver");
    }
    move(definition, OF_THE_VENDOR, definition.rest());
    var constructor = Factories.constructorOf(definition, type);
    Attributes.Setters setters = definition.settersOf(type);
    return () -> {
      DataSource vendor = (DataSource) constructor.newInstance();
      setters.applyTo(vendor);
      return new DbcpPool(definition.with(pool), vendor);
    };
  }

  private static Map<String, String> takePoolSettings(Attributes definition)
      throws ConfigurationException {
    Map<String, String> pool = new LinkedHashMap<>();
    definition.take("description");
    definition.take("transactional");
    move(definition, OF_THE_POOL, pool);
    if (pool.containsKey("maxTotal")) {
      pool.put("maxIdle", pool.get("maxTotal"));
    }
    int idleSeconds = definition.take("max-idle-time", Integer.class, 0);
    if (idleSeconds > 0) {
      pool.put("softMinEvictableIdleTimeMillis", idleSeconds + "000");
      pool.put("timeBetweenEvictionRunsMillis", Math.min(idleSeconds, 30) + "000");
    }
    int statements = definition.take("max-statements", Integer.class, 0);
    if (statements > 0) {
      pool.put("poolPreparedStatements", "true");
      pool.put("maxOpenPreparedStatements", String.valueOf(statements));
    }
    return pool;
  }

  private static void move(Attributes from, Map<String, String> names, Map<String, String> to) {
    names.forEach(
        (name, newName) -> {
          String value = from.take(name);
          if (value != null) {
            to.put(newName, value);
          }
        });
  }
}
