package cattery.servlet;

import jakarta.servlet.http.HttpServletMapping;
import jakarta.servlet.http.MappingMatch;

/**
 * Where the host's mapper sends a path.
 *
 * @param hidden a client asked for a private path, which gets a 404
 * @param pathInfo null if there is none
 */
public record Route(
    boolean hidden,
    ServletHolder servlet,
    MappingMatch kind,
    String pattern,
    String servletPath,
    String pathInfo,
    FilterHolder[] filters)
    implements HttpServletMapping {

  String path() {
    return pathInfo == null ? servletPath : servletPath + pathInfo;
  }

  @Override
  public String getMatchValue() {
    return switch (kind) {
      case CONTEXT_ROOT, DEFAULT -> "";
      case EXACT -> servletPath.substring(1);
      case EXTENSION -> servletPath.substring(1, servletPath.lastIndexOf('.'));
      case PATH -> pathInfo == null ? "" : pathInfo.substring(1);
    };
  }

  @Override
  public String getPattern() {
    return pattern;
  }

  @Override
  public String getServletName() {
    return servlet.getName();
  }

  @Override
  public MappingMatch getMappingMatch() {
    return kind;
  }
}
