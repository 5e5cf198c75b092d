package tck;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import org.jboss.arquillian.container.spi.ConfigurationException;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.container.spi.client.protocol.metadata.Servlet;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/**
 * Deploys through the admin API of a running server, which the property cattery.admin and the
 * variable CATTERY_TOKEN lead to.
 */
public final class CatteryContainer implements DeployableContainer<CatteryContainer.Settings> {
  /** What arquillian.xml says. */
  public static final class Settings implements ContainerConfiguration {
    private URI url;

    public void setUrl(String url) {
      this.url = URI.create(url);
    }

    @Override
    public void validate() {
      if (url == null) {
        throw new ConfigurationException("The container needs the url at which its apps answer");
      }
    }
  }

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private URI url;

  @Override
  public Class<Settings> getConfigurationClass() {
    return Settings.class;
  }

  @Override
  public void setup(Settings settings) {
    url = settings.url;
  }

  @Override
  public ProtocolDescription getDefaultProtocol() {
    return new ProtocolDescription("Local");
  }

  @Override
  public ProtocolMetaData deploy(Archive<?> war) throws DeploymentException {
    call("PUT", war, BodyPublishers.ofInputStream(war.as(ZipExporter.class)::exportAsInputStream));
    HTTPContext context = new HTTPContext(url.getHost(), url.getPort());
    context.add(new Servlet("default", "/" + appName(war)));
    return new ProtocolMetaData().addContext(context);
  }

  @Override
  public void undeploy(Archive<?> war) throws DeploymentException {
    call("DELETE", war, BodyPublishers.noBody());
  }

  private static String appName(Archive<?> war) {
    return war.getName().replaceFirst("\\.war$", "");
  }

  private void call(String method, Archive<?> war, BodyPublisher body) throws DeploymentException {
    URI app = URI.create(System.getProperty("cattery.admin") + "/api/apps/" + appName(war));
    HttpRequest request =
        HttpRequest.newBuilder(app)
            .header("Authorization", "Bearer " + System.getenv("CATTERY_TOKEN"))
            .method(method, body)
            .build();
    try {
      HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
      if (response.statusCode() >= 300) {
        throw new DeploymentException(method + " " + app + ": " + response.body());
      }
    } catch (IOException | InterruptedException e) {
      throw new DeploymentException(method + " " + app + " got no answer", e);
    }
  }
}
