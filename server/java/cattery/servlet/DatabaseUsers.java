package cattery.servlet;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** The users of security.data_source. */
final class DatabaseUsers implements UserStore {
  private static final int QUERY_SECONDS = 10;

  private final Tree config;
  private final Naming naming;
  private final Notices notices;
  private final String algorithm;

  /** The latest hash that was read, to spend the same time on a name that has none. */
  private volatile String decoy = Secrets.DECOY;

  DatabaseUsers(Tree config, Naming naming, Notices notices) {
    this.config = config;
    this.naming = naming;
    this.notices = notices;
    algorithm = config.text("algorithm");
  }

  @Override
  public User verify(String name, String password) throws Down {
    String stored = stored(name);
    if (stored.isEmpty()) {
      Secrets.verify(password, decoy, algorithm);
      return null;
    }
    Secrets.Verdict verdict = Secrets.verify(password, stored, algorithm);
    if (verdict == Secrets.Verdict.UNREADABLE) {
      notices.error(
          "what "
              + this
              + " holds as the password of \""
              + name
              + "\" is not "
              + (algorithm == null ? "a hash that names its algorithm" : "a hash by " + algorithm)
              + ". Set security.data_source.algorithm to what made it, or store what \"cattery"
              + " hash-password\" prints.");
      Secrets.verify(password, decoy, algorithm);
      return null;
    }
    decoy = stored;
    return verdict == Secrets.Verdict.MATCH ? withRoles(name) : null;
  }

  @Override
  public User find(String name) throws Down {
    return query("password_query", name).isEmpty() ? null : withRoles(name);
  }

  @Override
  public void locate() throws Down {
    try {
      dataSource();
    } catch (NamingException e) {
      throw new Down(toString(), e);
    }
  }

  /** As in Tomcat, the digest stands where the password's hash would. */
  @Override
  public String digest(String name, String realm, String wanted) throws Down {
    if ("plain".equals(algorithm)) {
      String password = stored(name);
      return password.isEmpty() ? null : Secrets.hash(wanted, name, realm, password);
    }
    String stored = wanted.equalsIgnoreCase(algorithm) ? stored(name) : "";
    return stored.matches("\\p{XDigit}{32,}") ? stored.toLowerCase(Locale.ROOT) : null;
  }

  @Override
  public Set<String> digestAlgorithms(String realm) {
    return "plain".equals(algorithm)
        ? Set.copyOf(DigestLogin.ALGORITHMS)
        : Set.of(Objects.toString(algorithm).toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return "the data source " + config.text("name");
  }

  /** Empty if there is none. */
  private String stored(String name) throws Down {
    List<String> rows = query("password_query", name);
    if (rows.size() > 1) {
      notices.error(
          "security.data_source.password_query gives more than one row for a name, which therefore"
              + " cannot log in. Make the names unique.");
    }
    return rows.size() == 1 ? rows.get(0) : "";
  }

  private User withRoles(String name) throws Down {
    List<String> roles = new ArrayList<>();
    if (config.text("roles_query") != null) {
      roles.addAll(query("roles_query", name));
    }
    roles.removeIf(String::isEmpty);
    return new User(name, Set.copyOf(roles));
  }

  /** The first column of each row, without the padding of a CHAR. NULL is empty. */
  private List<String> query(String key, String name) throws Down {
    try (Connection connection = dataSource().getConnection();
        PreparedStatement statement = connection.prepareStatement(config.text(key))) {
      statement.setQueryTimeout(QUERY_SECONDS);
      statement.setString(1, name);
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(Objects.toString(rows.getString(1), "").strip());
        }
      }
      return values;
    } catch (SQLException | NamingException e) {
      throw new Down(this + " (security.data_source." + key + ")", e);
    }
  }

  private DataSource dataSource() throws NamingException {
    String name = config.text("name");
    if (naming.lookup(name) instanceof DataSource found) {
      return found;
    }
    throw new NamingException(name + " is not a javax.sql.DataSource");
  }
}
