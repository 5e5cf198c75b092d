package cattery.servlet;

import jakarta.servlet.http.Cookie;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Cookies as the Servlet API holds them, from the client and back. */
final class Cookies {
  private static final Set<String> FLAGS = Set.of("secure", "httponly", "partitioned");
  private static final Pattern VALUE = Pattern.compile("(\"?)[!-~\\x80-\\xff&&[^\",;\\\\]]*\\1");
  private static final Pattern ATTRIBUTE_VALUE = Pattern.compile("[ -~&&[^;]]*");

  private Cookies() {}

  static Cookie[] parse(long exchange) {
    List<Cookie> cookies = new ArrayList<>();
    for (Unpacker in = new Unpacker(Exchange.cookies(exchange)); in.hasMore(); ) {
      cookies.add(new Cookie(in.nextText(), in.nextText()));
    }
    return cookies.toArray(new Cookie[0]);
  }

  /**
   * The value of a Set-Cookie field, with those of the {@code defaults} that the cookie lacks. What
   * could pass for another attribute is refused.
   */
  static String format(Cookie cookie, Map<String, String> defaults) {
    String value = Objects.requireNonNullElse(cookie.getValue(), "");
    if (!VALUE.matcher(value).matches()) {
      throw new IllegalArgumentException(
          "The value of cookie "
              + cookie.getName()
              + " has a character that RFC 6265 forbids, such as a space, a comma or a semicolon."
              + " Encode it, for example with URLEncoder");
    }
    StringBuilder field = new StringBuilder(cookie.getName()).append('=').append(value);
    int maxAge = cookie.getMaxAge();
    boolean expired = maxAge == 0 && cookie.getAttribute("Expires") == null;
    cookie
        .getAttributes()
        .forEach(
            (name, text) -> {
              // RFC 6265 has servers send no Max-Age of 0. The Expires below says the same.
              if (!(expired && name.equalsIgnoreCase("Max-Age"))) {
                appendAttribute(field, name, text);
              }
            });
    defaults.forEach(
        (name, text) -> {
          if (cookie.getAttribute(name) == null) {
            appendAttribute(field, name, text);
          }
        });
    if (maxAge >= 0 && cookie.getAttribute("Expires") == null) {
      long expiry = maxAge == 0 ? 0 : System.currentTimeMillis() + maxAge * 1000L;
      appendAttribute(field, "Expires", HttpDates.format(expiry));
    }
    return field.toString();
  }

  private static void appendAttribute(StringBuilder field, String name, String value) {
    if (!ATTRIBUTE_VALUE.matcher(value).matches()) {
      throw new IllegalArgumentException(
          "The cookie attribute " + name + " may hold only printable ASCII, and no semicolon");
    }
    boolean flag = FLAGS.contains(name.toLowerCase(Locale.ROOT));
    if (!(flag && value.equalsIgnoreCase("false"))) {
      field.append("; ").append(name).append(flag || value.isEmpty() ? "" : "=" + value);
    }
  }
}
