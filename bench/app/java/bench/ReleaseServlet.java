package bench;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Tells which release this is, and how many nanoseconds its own code took to start. */
@WebServlet(urlPatterns = "/release", loadOnStartup = 1)
public class ReleaseServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  /** The benchmark makes a new release by changing these digits in the class file. */
  private static final String RELEASE = "release-000000";

  private String release;

  @Override
  public void init() {
    long began = System.nanoTime();
    release = RELEASE;
    getServletContext().setAttribute("release", release);
    OwnTime.addSince(began);
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("text/plain");
    response.getWriter().append(release).append(' ').print(OwnTime.nanoseconds());
  }
}
