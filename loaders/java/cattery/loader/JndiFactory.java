package cattery.loader;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Hashtable;
import java.util.List;
import java.util.Properties;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.spi.InitialContextFactory;
import javax.naming.spi.NamingManager;

/**
 * What {@code new InitialContext()} uses unless its caller names a factory. The system property
 * that names this class outranks every jndi.properties, so it is this class that honours the app's.
 */
public final class JndiFactory implements InitialContextFactory {
  private static final String FILE = "jndi.properties";

  /** The JDK calls this. */
  public JndiFactory() {}

  @Override
  public Context getInitialContext(Hashtable<?, ?> environment) throws NamingException {
    WebappClassLoader app = WebappClassLoader.current();
    String own = app == null ? null : app.jndiFactory;
    if (own == null) {
      return Namespace.current().open(environment);
    }
    Hashtable<Object, Object> redirected = new Hashtable<>(environment);
    redirected.put(Context.INITIAL_CONTEXT_FACTORY, own);
    return NamingManager.getInitialContext(redirected);
  }

  /** Reads the app's jndi.properties, if it has one, and returns what went wrong. */
  static List<String> configure(WebappClassLoader app) {
    URL own = app.findResource(FILE);
    URL file = own != null ? own : ((IndexedClassLoader) app.getParent()).findResource(FILE);
    // The file in a library's jar has no say on Tomcat, and WARs have come to count on that.
    if (file == null || !file.getProtocol().equals("file")) {
      return List.of();
    }
    Properties properties = new Properties();
    try (InputStream in = file.openStream()) {
      properties.load(in);
      String name = properties.getProperty(Context.INITIAL_CONTEXT_FACTORY, "").strip();
      if (!name.isEmpty() && !SystemPath.lends(name)) {
        app.jndiFactory = app.loadClass(name).getName();
      }
      return List.of();
    } catch (IOException | IllegalArgumentException | ClassNotFoundException | LinkageError e) {
      return List.of(
          "The factory in " + FILE + " is ignored (" + e + "). Add its jar, or correct the file.");
    }
  }
}
