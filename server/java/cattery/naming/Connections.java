package cattery.naming;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;

/** A data source that gives connections, and can be neither reconfigured nor closed. */
public final class Connections implements DataSource {
  interface Opener {
    /** Without a {@code user}, it connects as the configured one. */
    Connection open(String user, String password) throws SQLException;
  }

  private final String subject;
  private final Opener opener;

  Connections(String subject, Opener opener) {
    this.subject = subject;
    this.opener = opener;
  }

  static Opener from(DataSource source) {
    return (user, password) ->
        user == null ? source.getConnection() : source.getConnection(user, password);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return opener.open(null, null);
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return opener.open(user, password);
  }

  @Override
  public PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) throws SQLException {
    throw new SQLFeatureNotSupportedException("An app cannot set the log writer of " + subject);
  }

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    throw new SQLFeatureNotSupportedException("An app cannot set the login timeout of " + subject);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException(subject + " has no logger of its own");
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException(subject + " is no " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public String toString() {
    return subject;
  }
}
