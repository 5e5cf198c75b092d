package cattery.servlet;

import cattery.catalina.FileOptions;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.MappingMatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gives the host's mapper an app's final mappings, and turns its numbers back into objects. */
final class Router {
  private static final MappingMatch[] KINDS = MappingMatch.values();
  private static final FilterHolder[] NO_FILTERS = {};
  private static final int EVERY_SERVLET = -1;

  private final long site;
  private final List<ServletHolder> servlets = new ArrayList<>();
  private final List<FilterHolder> filters;
  private final List<String> patterns;

  Router(long site, Registry registry, boolean hasRequestListeners) throws ServletException {
    this.site = site;
    ServletHolder plain = plainFileServlet(registry);
    servlets.add(plain); // The host knows it as number 0, and answers for it where it can.
    for (ServletHolder servlet : registry.servlets().values()) {
      if (servlet != plain) {
        servlets.add(servlet);
      }
      if (servesFiles(servlet)) {
        FileOptions.warnings(servlet).forEach(servlet.app.log()::warn);
      }
    }
    filters = List.copyOf(registry.filters().values());
    patterns = List.copyOf(registry.patterns().keySet());
    Host.setMappings(
        site,
        Map.of(
            "patterns", patterns,
            "servlets", registry.patterns().values().stream().map(servlets::indexOf).toList(),
            "default_servlet", servlets.indexOf(registry.servlet(Registry.DEFAULT_SERVLET)),
            "page_servlet", servlets.indexOf(registry.servlet(Pages.SERVLET)),
            "filters", registry.filterMappings().stream().map(m -> describe(m, registry)).toList(),
            "request_listeners", hasRequestListeners));
  }

  private static boolean servesFiles(ServletHolder servlet) {
    return servlet.source().instance() instanceof FileServlet
        || servlet.getClassName().equals("org.apache.catalina.servlets.DefaultServlet");
  }

  /** The servlet "default" if it does just what the host does; otherwise one that would. */
  private static ServletHolder plainFileServlet(Registry registry) throws ServletException {
    ServletHolder named = registry.servlet(Registry.DEFAULT_SERVLET);
    if (servesFiles(named) && FileOptions.read(named).isPlain()) {
      return named;
    }
    ServletHolder plain = new ServletHolder(named.app, Registry.DEFAULT_SERVLET);
    plain.setSource(Source.of(new FileServlet(named.app)));
    return plain;
  }

  private Map<String, Object> describe(FilterHolder.Mapping mapping, Registry registry) {
    List<Integer> named = new ArrayList<>();
    for (String name : mapping.servletNames()) {
      if (name.equals("*")) {
        named.add(EVERY_SERVLET);
      } else if (registry.servlet(name) != null) {
        named.add(servlets.indexOf(registry.servlet(name)));
      }
    }
    return Map.of(
        "filter", filters.indexOf(mapping.filter()),
        "dispatchers", mapping.dispatchers().stream().mapToInt(d -> 1 << d.ordinal()).sum(),
        "url_patterns", mapping.urlPatterns(),
        "servlets", named);
  }

  Route route(String path, DispatcherType type) {
    return unpack(new Unpacker(Host.route(site, path, type.ordinal())));
  }

  FilterHolder[] namedFilters(ServletHolder servlet, DispatcherType type) {
    return unpackFilters(
        new Unpacker(Host.namedFilters(site, servlets.indexOf(servlet), type.ordinal())));
  }

  Route unpack(Unpacker in) {
    boolean hidden = in.nextBoolean();
    ServletHolder servlet = servlets.get(in.nextInt());
    MappingMatch kind = KINDS[in.nextInt()];
    int pattern = in.nextInt();
    String servletPath = in.nextText();
    String pathInfo = in.nextText();
    return new Route(
        hidden,
        servlet,
        kind,
        pattern < 0 ? "/" : patterns.get(pattern),
        servletPath,
        pathInfo.isEmpty() ? null : pathInfo,
        unpackFilters(in));
  }

  private FilterHolder[] unpackFilters(Unpacker in) {
    int count = in.nextInt();
    FilterHolder[] chain = count == 0 ? NO_FILTERS : new FilterHolder[count];
    for (int i = 0; i < count; i++) {
      chain[i] = filters.get(in.nextInt());
    }
    return chain;
  }
}
