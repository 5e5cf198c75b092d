package cattery.naming;

import java.sql.SQLException;
import javax.sql.DataSource;

/** One of the two pools that come with the server. */
interface Pool extends DataSource {
  /** Finds the driver, and opens the initial connections. After a failure, each use tries again. */
  void warmUp() throws SQLException;

  /** For good, with the connections that were never given back. */
  void shutDown() throws SQLException;
}
