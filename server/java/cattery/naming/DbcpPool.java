package cattery.naming;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import javax.naming.ConfigurationException;
import javax.sql.DataSource;
import org.apache.tomcat.dbcp.dbcp2.BasicDataSource;
import org.apache.tomcat.dbcp.dbcp2.ConnectionFactory;

/** Tomcat's default pool. It is public for the tools that read a pool's figures by reflection. */
public final class DbcpPool extends BasicDataSource implements Pool {
  private final Attributes resource;
  private final DataSource vendor;
  private final Set<Connection> physical =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private volatile boolean started;

  /** Connections come from {@code vendor}, or from a driver if that is null. */
  DbcpPool(Attributes resource, DataSource vendor) throws ConfigurationException {
    this.resource = resource;
    this.vendor = vendor;
    Database.numberIsolation(resource);
    takeList("connectionInitSqls", ";", this::setConnectionInitSqls);
    takeList("disconnectionSqlCodes", ",", this::setDisconnectionSqlCodes);
    takeList("disconnectionIgnoreSqlCodes", ",", this::setDisconnectionIgnoreSqlCodes);
    resource.settersOf(BasicDataSource.class).applyTo(this);
  }

  private void takeList(String name, String separator, Consumer<List<String>> setter) {
    String text = resource.take(name);
    if (text != null) {
      setter.accept(List.of(text.strip().split("\\s*" + separator + "\\s*")));
    }
  }

  @Override
  public void warmUp() throws SQLException {
    driver();
    if (getInitialSize() > 0) {
      start();
    }
  }

  private Object driver() throws SQLException {
    if (vendor == null && getDriver() == null) {
      setDriver(Database.driver(resource, getDriverClassName(), getUrl()));
    }
    return vendor == null ? getDriver() : vendor;
  }

  // The first call starts the evictor, which keeps the context loader that it finds.
  @Override
  protected DataSource createDataSource() throws SQLException {
    if (started) {
      return super.createDataSource();
    }
    DataSource made = Database.through(driver(), resource, super::createDataSource);
    started = true;
    return made;
  }

  @Override
  protected ConnectionFactory createConnectionFactory() throws SQLException {
    Object driver = driver();
    ConnectionFactory plain =
        vendor == null ? super.createConnectionFactory() : vendor::getConnection;
    return () -> {
      Connection connection = Database.through(driver, resource, plain::createConnection);
      physical.add(connection);
      return connection;
    };
  }

  @Override
  public void shutDown() throws SQLException {
    if (started) {
      Database.through(driver(), resource, this::closeAll);
    } else {
      close();
    }
  }

  private Void closeAll() throws SQLException {
    close();
    SQLException failure = null;
    for (Connection left : physical.toArray(new Connection[0])) {
      try (left) {
        // Some databases commit on close.
        if (!left.isClosed() && !left.getAutoCommit()) {
          left.rollback();
        }
      } catch (SQLException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return null;
  }
}
