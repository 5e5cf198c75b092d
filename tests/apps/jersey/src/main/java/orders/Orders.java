package orders;

import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

@Path("orders")
@Produces("application/json")
public class Orders {
  public record Order(String item, String by) {}

  private static final List<Order> ORDERS = new CopyOnWriteArrayList<>();

  @POST
  @RolesAllowed("staff")
  public Response add(
      @FormParam("item") String item, @Context SecurityContext security, @Context UriInfo uri) {
    ORDERS.add(new Order(item, security.getUserPrincipal().getName()));
    return Response.created(uri.getAbsolutePathBuilder().path("{n}").build(ORDERS.size())).build();
  }

  @GET
  @Path("{number}")
  public void find(@PathParam("number") int number, @Suspended AsyncResponse response) {
    CompletableFuture.runAsync(() -> response.resume(ORDERS.get(number - 1)));
  }

  @DELETE
  @RolesAllowed("manager")
  public void clear() {
    ORDERS.clear();
  }
}
