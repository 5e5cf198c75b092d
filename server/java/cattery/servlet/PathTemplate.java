package cattery.servlet;

import jakarta.websocket.DeploymentException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An endpoint's path, such as /rooms/{room}. Of two that match a request, the lesser one wins. Two
 * that differ only in the names of their parameters compare as equal.
 */
record PathTemplate(List<String> segments) implements Comparable<PathTemplate> {
  static PathTemplate parse(String path) throws DeploymentException {
    if (path == null || !path.matches("/|(/(\\{[^/{}]+}|(?!\\.\\.?(/|$))[^/{}]+))+/?")) {
      throw new DeploymentException(
          "\"" + path + "\" is not an endpoint's path. Write /chat or /rooms/{room}");
    }
    PathTemplate template = new PathTemplate(split(path));
    Set<String> seen = new HashSet<>();
    for (String segment : template.segments) {
      if (isParameter(segment) && !seen.add(segment)) {
        throw new DeploymentException("The endpoint's path " + path + " has " + segment + " twice");
      }
    }
    return template;
  }

  static List<String> split(String path) {
    return List.of(path.split("/", -1));
  }

  /** The values of the parameters, or null if it does not match. */
  Map<String, String> match(List<String> actual) {
    if (actual.size() != segments.size()) {
      return null;
    }
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < actual.size(); i++) {
      String segment = segments.get(i);
      if (isParameter(segment) && !actual.get(i).isEmpty()) {
        values.put(segment.substring(1, segment.length() - 1), actual.get(i));
      } else if (!segment.equals(actual.get(i))) {
        return null;
      }
    }
    return values;
  }

  @Override
  public int compareTo(PathTemplate other) {
    int order = Integer.compare(segments.size(), other.segments.size());
    for (int i = 0; order == 0 && i < segments.size(); i++) {
      String own = segments.get(i);
      String others = other.segments.get(i);
      order =
          isParameter(own) || isParameter(others)
              ? Boolean.compare(isParameter(own), isParameter(others))
              : own.compareTo(others);
    }
    return order;
  }

  private static boolean isParameter(String segment) {
    return segment.startsWith("{");
  }
}
