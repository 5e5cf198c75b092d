package orders;

import jakarta.ws.rs.ApplicationPath;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.filter.RolesAllowedDynamicFeature;

/**
 * Found by Jersey's initializer. Its resources are found by Jersey's own scan of the class path.
 */
@ApplicationPath("api")
public class OrdersApplication extends ResourceConfig {
  public OrdersApplication() {
    packages("orders").register(RolesAllowedDynamicFeature.class);
  }
}
