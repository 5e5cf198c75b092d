package cattery.servlet;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An app's servlets and filters, with their mappings. It changes only while the app starts. */
final class Registry {
  static final String DEFAULT_SERVLET = "default";

  private final Application app;
  private final ServletHolder fileServlet;
  private final Map<String, ServletHolder> servlets = new LinkedHashMap<>();
  private final Map<String, FilterHolder> filters = new LinkedHashMap<>();
  private final Map<String, ServletHolder> patterns = new LinkedHashMap<>();
  private final List<FilterHolder.Mapping> filterMappings = new ArrayList<>();
  private final List<ServletHolder> addedByCode = new ArrayList<>();
  private final Deque<Holder<?>> started = new ConcurrentLinkedDeque<>();
  private int mappingsBeforeDeclared;

  Registry(Application app, Tree model) {
    this.app = app;
    fileServlet = new ServletHolder(app, DEFAULT_SERVLET);
    fileServlet.setSource(Source.of(new FileServlet(app)));
    fileServlet.setAsyncSupported(true);
    servlets.put(DEFAULT_SERVLET, fileServlet);
    for (Tree declared : model.trees("servlets")) {
      String name = declared.text("name");
      boolean ours = name.equals(DEFAULT_SERVLET) && declared.text("class_name") == null;
      ServletHolder servlet = ours ? fileServlet : new ServletHolder(app, name);
      servlet.declare(declared);
      servlets.put(name, servlet);
      mapServlet(servlet, declared.texts("url_patterns"));
    }
    for (Tree declared : model.trees("filters")) {
      filters
          .computeIfAbsent(declared.text("name"), n -> new FilterHolder(app, n))
          .declare(declared);
    }
    for (Tree declared : model.trees("filter_mappings")) {
      filterMappings.add(
          new FilterHolder.Mapping(
              filters.computeIfAbsent(declared.text("filter_name"), n -> new FilterHolder(app, n)),
              declared.texts("dispatchers").stream()
                  .map(DispatcherType::valueOf)
                  .collect(Collectors.toSet()),
              declared.texts("url_patterns"),
              declared.texts("servlet_names")));
    }
    servlets.computeIfAbsent(Pages.SERVLET, name -> new ServletHolder(app, name));
  }

  static String requireName(String name, String owner) {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException(owner + " needs a name");
    }
    return name;
  }

  static List<String> checkedPatterns(String... patterns) {
    if (patterns == null || patterns.length == 0) {
      throw new IllegalArgumentException("A mapping needs a URL pattern");
    }
    for (String pattern : patterns) {
      if (pattern == null || !Host.isUrlPattern(pattern)) {
        throw new IllegalArgumentException(
            "\"" + pattern + "\" is not a URL pattern. Write /exact, /prefix/* or *.extension");
      }
    }
    return List.of(patterns);
  }

  ServletHolder servlet(String name) {
    return servlets.get(name);
  }

  FilterHolder filter(String name) {
    return filters.get(name);
  }

  Map<String, ServletHolder> servlets() {
    return new LinkedHashMap<>(servlets);
  }

  Map<String, FilterHolder> filters() {
    return new LinkedHashMap<>(filters);
  }

  Map<String, ServletHolder> patterns() {
    return Collections.unmodifiableMap(patterns);
  }

  List<FilterHolder.Mapping> filterMappings() {
    return Collections.unmodifiableList(filterMappings);
  }

  /** Null if the name is taken. */
  ServletHolder addServlet(String name, Source source) {
    app.requireStarting();
    ServletHolder present = servlets.get(requireName(name, "A servlet"));
    if (present == fileServlet || present != null && present.isOverridable()) {
      ServletHolder successor = new ServletHolder(app, name);
      servlets.put(name, successor);
      patterns.replaceAll((pattern, servlet) -> servlet == present ? successor : servlet);
    }
    ServletHolder servlet =
        complete(servlets.computeIfAbsent(name, n -> new ServletHolder(app, n)), source);
    if (servlet != null) {
      addedByCode.add(servlet);
    }
    return servlet;
  }

  /** Null if the name is taken. */
  FilterHolder addFilter(String name, Source source) {
    app.requireStarting();
    requireName(name, "A filter");
    return complete(filters.computeIfAbsent(name, n -> new FilterHolder(app, n)), source);
  }

  private static <H extends Holder<?>> H complete(H holder, Source source) {
    if (holder.source() != null && holder.source() != Pages.IMPLICIT) {
      return null;
    }
    holder.setSource(source);
    return holder;
  }

  /** Returns the patterns that other servlets have. If there are any, it maps none. */
  Set<String> mapServlet(ServletHolder servlet, List<String> wanted) {
    Set<String> taken = new HashSet<>(wanted);
    taken.removeIf(
        pattern -> {
          ServletHolder owner = patterns.getOrDefault(pattern, servlet);
          return owner == servlet || owner.isOverridable();
        });
    if (taken.isEmpty()) {
      wanted.forEach(pattern -> patterns.put(pattern, servlet));
    }
    return taken;
  }

  void mapFilter(FilterHolder.Mapping mapping, boolean afterDeclared) {
    filterMappings.add(afterDeclared ? filterMappings.size() : mappingsBeforeDeclared++, mapping);
  }

  /** Once the app's code can add nothing more. */
  void check() throws ServletException {
    for (Holder<?> holder :
        Stream.concat(servlets.values().stream(), filters.values().stream()).toList()) {
      if (holder.source() == null) {
        throw new ServletException(
            holder + " has no class. Name one in web.xml, or register it from an initializer");
      }
    }
    for (ServletHolder servlet : addedByCode) {
      servlet.readAnnotations();
    }
    app.pages().addPatterns(patterns);
  }

  /** The filters, then the servlets that load at start-up, in their order. */
  List<Holder<?>> startOrder() {
    List<Holder<?>> order = new ArrayList<>(filters.values());
    servlets.values().stream()
        .filter(servlet -> servlet.loadOrder() >= 0)
        .sorted(Comparator.comparingInt(ServletHolder::loadOrder))
        .forEach(order::add);
    return order;
  }

  void started(Holder<?> holder) {
    started.push(holder);
  }

  /** The last to start is the first to stop. */
  void stop() {
    for (Holder<?> holder = started.poll(); holder != null; holder = started.poll()) {
      holder.stop();
    }
  }
}
