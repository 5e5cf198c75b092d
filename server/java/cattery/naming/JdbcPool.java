package cattery.naming;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import javax.naming.NamingException;
import org.apache.tomcat.jdbc.pool.ConnectionPool;
import org.apache.tomcat.jdbc.pool.DataSource;
import org.apache.tomcat.jdbc.pool.PoolProperties;

/** Tomcat's other pool. It is public for the tools that read a pool's figures by reflection. */
public final class JdbcPool extends DataSource implements Pool {
  private final Attributes resource;
  private final String source;
  private volatile Driver driver;
  private volatile boolean shutDown;

  JdbcPool(Attributes resource, Environment environment) throws NamingException {
    super(new PoolProperties());
    this.resource = resource;
    Database.numberIsolation(resource);
    source = resource.take("dataSourceJNDI");
    resource.settersOf(PoolProperties.class).applyTo(getPoolProperties());
    // Left to itself, the pool looks for the driver through whichever thread needs a connection.
    setDataSource(
        source != null
            ? environment.lookup(source)
            : new Connections(resource.subject, this::connect));
  }

  private Connection connect(String user, String password) throws SQLException {
    Properties settings = new Properties();
    settings.putAll(getDbProperties());
    if (user != null) {
      settings.put("user", user);
      settings.put("password", password);
    }
    return Database.through(driver, resource, () -> driver.connect(getUrl(), settings));
  }

  @Override
  public void warmUp() throws SQLException {
    createPool();
  }

  @Override
  public ConnectionPool createPool() throws SQLException {
    if (shutDown) {
      throw new SQLException(resource.subject + " is closed");
    }
    if (driver == null && source == null) {
      driver = Database.driver(resource, getDriverClassName(), getUrl());
    }
    return Database.through(origin(), resource, super::createPool);
  }

  @Override
  public void shutDown() throws SQLException {
    shutDown = true;
    Database.through(
        origin(),
        resource,
        () -> {
          close(true);
          return null;
        });
  }

  private Object origin() {
    return driver != null ? driver : getDataSource();
  }
}
