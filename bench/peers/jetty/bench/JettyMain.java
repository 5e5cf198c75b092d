package bench;

import java.io.File;
import org.eclipse.jetty.ee11.webapp.MetaInfConfiguration;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;

/** Serves the WARs in HOME/webapps on loopback. The arguments are HOME and the port. */
public final class JettyMain {
  private JettyMain() {}

  public static void main(String[] arguments) throws Exception {
    File home = new File(arguments[0]);
    Server server = new Server();
    ServerConnector connector = new ServerConnector(server);
    connector.setHost("127.0.0.1");
    connector.setPort(Integer.parseInt(arguments[1]));
    connector.setAcceptQueueSize(4096);
    connector.setIdleTimeout(600_000);
    server.addConnector(connector);

    ContextHandlerCollection apps = new ContextHandlerCollection();
    for (File war : new File(home, "webapps").listFiles()) {
      apps.addHandler(app(war, new File(home, "work")));
    }
    server.setHandler(apps);
    server.setStopAtShutdown(true);
    server.start();
    server.join();
  }

  private static WebAppContext app(File war, File work) {
    String name = war.getName().replace(".war", "");
    WebAppContext app = new WebAppContext(war.getPath(), "/" + name);
    // So that a restart finds the WAR unpacked, as on Tomcat.
    app.setTempDirectory(new File(work, name));
    app.setTempDirectoryPersistent(true);
    app.setAttribute(MetaInfConfiguration.CONTAINER_JAR_PATTERN, ".*/jakarta.servlet-api[^/]*$");
    app.setThrowUnavailableOnStartupException(true);
    return app;
  }
}
