package conflict;

import com.google.common.base.Preconditions;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Compiled against Guava 33, where this call has an overload of its own. */
@WebServlet("/cart")
public class Cart extends HttpServlet {
  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    int items = request.getParameterMap().size();
    Preconditions.checkArgument(items < 100, "%s items are too many", items);
    response.getWriter().print("fine");
  }
}
