package bench;

import java.nio.file.Path;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/**
 * The Tomcat of bench/soak, on a free loopback port. It waits for apps to come through its manager,
 * whose password is MANAGER_PASSWORD in the environment.
 */
public final class TomcatMain {
  private TomcatMain() {}

  public static void main(String[] arguments) throws LifecycleException {
    Path home = Path.of(arguments[0]);
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(home.toString());
    tomcat.setPort(0);
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", "127.0.0.1");
    // By default it closes a connection after 100 requests, which Cattery does not do.
    connector.setProperty("maxKeepAliveRequests", "-1");

    ManagedTomcat.equip(tomcat, System.getenv("MANAGER_PASSWORD"));

    tomcat.start();
    System.out.println("Serving http://127.0.0.1:" + connector.getLocalPort());
    tomcat.getServer().await();
  }
}
