package cattery.servlet;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;

/** The filters of one dispatch, and then its servlet. */
final class Chain implements FilterChain {
  private final Cycle cycle;
  private final FilterHolder[] filters;
  private final ServletHolder servlet;
  private int position;

  Chain(Cycle cycle, FilterHolder[] filters, ServletHolder servlet) {
    this.cycle = cycle;
    this.filters = filters;
    this.servlet = servlet;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response)
      throws IOException, ServletException {
    FilterHolder filter = position < filters.length ? filters[position++] : null;
    Holder<?> next = filter != null ? filter : servlet;
    Holder<?> obstacle = cycle.asyncObstacle();
    if (obstacle == null && !next.supportsAsync()) {
      cycle.setAsyncObstacle(next);
    }
    try {
      if (filter != null) {
        filter.instance().doFilter(request, response, this);
      } else if (!servlet.app.webSockets().takes(cycle, request, response)) {
        servlet.service(request, response);
      }
    } finally {
      cycle.setAsyncObstacle(obstacle);
    }
  }
}
