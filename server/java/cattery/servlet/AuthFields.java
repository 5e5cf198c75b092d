package cattery.servlet;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The syntax of Authorization and WWW-Authenticate. Their text is UTF-8. */
final class AuthFields {
  static final String CHALLENGE = "WWW-Authenticate";

  private static final Pattern PARAMETER =
      Pattern.compile(
          "\\G[\\s,]*+([\\w*-]++)\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s,\"]*+))"
              + "\\s*+(?:,[\\s,]*+|$)",
          Pattern.DOTALL);

  private AuthFields() {}

  /** What follows the scheme's name; null if the request has no credentials of that scheme. */
  static String credentials(Request request, String scheme) {
    String field = request.getHeader("Authorization");
    if (field == null || !field.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1)) {
      return null;
    }
    byte[] bytes = field.substring(scheme.length()).trim().getBytes(StandardCharsets.ISO_8859_1);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  /** By their names in lower case. Empty if they are malformed, or one comes twice. */
  static Map<String, String> parameters(String credentials) {
    Map<String, String> found = new HashMap<>();
    int end = 0;
    for (Matcher next = PARAMETER.matcher(credentials); next.find(); end = next.end()) {
      String quoted = next.group(2);
      String value = quoted == null ? next.group(3) : quoted.replaceAll("(?s)\\\\(.)", "$1");
      if (found.put(next.group(1).toLowerCase(Locale.ROOT), value) != null) {
        return Map.of();
      }
    }
    return end == credentials.length() ? found : Map.of();
  }

  static String quote(String text) {
    byte[] bytes = text.replaceAll("[\"\\\\]", "\\\\$0").getBytes(StandardCharsets.UTF_8);
    return '"' + new String(bytes, StandardCharsets.ISO_8859_1) + '"';
  }
}
