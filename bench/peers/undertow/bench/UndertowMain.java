package bench;

import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.handlers.PathHandler;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentManager;
import java.io.File;
import java.nio.file.Path;
import org.xnio.Options;

/** Serves the WARs in HOME/webapps on loopback. The arguments are HOME and the port. */
public final class UndertowMain {
  private UndertowMain() {}

  public static void main(String[] arguments) throws Exception {
    Path home = Path.of(arguments[0]);
    PathHandler apps = new PathHandler();
    for (File war : home.resolve("webapps").toFile().listFiles()) {
      String name = war.getName().replace(".war", "");
      DeploymentManager app =
          Servlets.defaultContainer()
              .addDeployment(War.unpack(war, home.resolve("work").resolve(name)).describe(name));
      app.deploy();
      apps.addPrefixPath("/" + name, app.start());
    }
    Undertow.builder()
        .addHttpListener(Integer.parseInt(arguments[1]), "127.0.0.1")
        // As many as the other servers have. The default is eight for each core.
        .setWorkerThreads(200)
        .setSocketOption(Options.BACKLOG, 4096)
        .setServerOption(UndertowOptions.NO_REQUEST_TIMEOUT, 600_000)
        .setHandler(apps)
        .build()
        .start();
  }
}
