package bench;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.time.Instant;

/** Does a little at the start, as most apps do. */
@WebListener
public class StartListener implements ServletContextListener {
  @Override
  public void contextInitialized(ServletContextEvent event) {
    long began = System.nanoTime();
    event.getServletContext().setAttribute("started", Instant.now());
    OwnTime.addSince(began);
  }
}
