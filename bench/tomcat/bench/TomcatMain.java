package bench;

import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.servlets.DefaultServlet;
import org.apache.catalina.startup.Tomcat;

/**
 * Serves HOME/webapps/bench.war on a free loopback port, with no access log and no JSP. With
 * MANAGER_PASSWORD in the environment, it waits for apps to come through its manager.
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

    String password = System.getenv("MANAGER_PASSWORD");
    if (password != null) {
      ManagedTomcat.equip(tomcat, password);
    } else {
      tomcat.setAddDefaultWebXmlToWebapp(false);
      Context context = tomcat.addWebapp("/bench", home.resolve("webapps/bench.war").toString());
      Tomcat.addServlet(context, "default", new DefaultServlet());
      context.addServletMappingDecoded("/", "default");
    }

    tomcat.start();
    System.out.println("Serving http://127.0.0.1:" + connector.getLocalPort());
    tomcat.getServer().await();
  }
}
