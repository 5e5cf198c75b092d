package cattery.servlet;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletException;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One filter of an app: its registration, its configuration and its instance. */
public final class FilterHolder extends Holder<Filter>
    implements FilterRegistration.Dynamic, FilterConfig {
  record Mapping(
      FilterHolder filter,
      Set<DispatcherType> dispatchers,
      List<String> urlPatterns,
      List<String> servletNames) {}

  FilterHolder(Application app, String name) {
    super(app, Filter.class, name);
  }

  @Override
  void init(Filter filter) throws ServletException {
    filter.init(this);
  }

  @Override
  void destroy(Filter filter) {
    filter.destroy();
  }

  @Override
  public String getFilterName() {
    return getName();
  }

  @Override
  public void addMappingForUrlPatterns(
      EnumSet<DispatcherType> types, boolean after, String... patterns) {
    app.requireStarting();
    // Not in the specification, but Tomcat allows it.
    String[] usual =
        patterns == null
            ? null
            : Arrays.stream(patterns).map(p -> "*".equals(p) ? "/*" : p).toArray(String[]::new);
    add(types, after, Registry.checkedPatterns(usual), List.of());
  }

  @Override
  public void addMappingForServletNames(
      EnumSet<DispatcherType> types, boolean after, String... names) {
    app.requireStarting();
    if (names == null || names.length == 0) {
      throw new IllegalArgumentException("A mapping of " + this + " needs a servlet's name");
    }
    add(types, after, List.of(), List.of(names));
  }

  private void add(
      Set<DispatcherType> types, boolean after, List<String> patterns, List<String> names) {
    boolean unset = types == null || types.isEmpty();
    Set<DispatcherType> dispatchers = unset ? Set.of(DispatcherType.REQUEST) : Set.copyOf(types);
    app.registry().mapFilter(new Mapping(this, dispatchers, patterns, names), after);
  }

  @Override
  public Collection<String> getUrlPatternMappings() {
    return mapped(Mapping::urlPatterns);
  }

  @Override
  public Collection<String> getServletNameMappings() {
    return mapped(Mapping::servletNames);
  }

  private Collection<String> mapped(Function<Mapping, List<String>> targets) {
    return app.registry().filterMappings().stream()
        .filter(mapping -> mapping.filter == this)
        .flatMap(mapping -> targets.apply(mapping).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
