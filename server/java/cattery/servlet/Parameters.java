package cattery.servlet;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects a request's parameters, in their order and within limits. */
final class Parameters {
  private final int limit;
  private final Map<String, String[]> values = new LinkedHashMap<>(4);
  private Map<String, List<String>> repeated; // All the values of each name that has several.
  private int count;

  Parameters(Application app) {
    limit = app.settings().limits().parameters();
  }

  Parameters add(String name, String value) {
    if (++count > limit) {
      throw new BadRequest("The request has more than " + limit + " parameters");
    }
    String[] first = values.putIfAbsent(name, new String[] {value});
    if (first != null) {
      if (repeated == null) {
        repeated = new HashMap<>();
      }
      repeated.computeIfAbsent(name, unused -> new ArrayList<>(Arrays.asList(first))).add(value);
    }
    return this;
  }

  Parameters addAll(Map<String, String[]> others) {
    others.forEach((name, all) -> Arrays.stream(all).forEach(value -> add(name, value)));
    return this;
  }

  /** {@code query} may be null. */
  Parameters addQuery(String query) {
    return query == null
        ? this
        : addForm(query.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
  }

  /**
   * Overwrites {@code form}. URLDecoder does not fit: it takes text, and in a charset such as
   * Shift_JIS one character can be part escaped and part plain.
   */
  Parameters addForm(byte[] form, Charset charset) {
    for (int start = 0, end; start < form.length; start = end + 1) {
      end = indexOf(form, '&', start, form.length);
      int equals = indexOf(form, '=', start, end);
      if (equals > start) {
        add(
            decode(form, start, equals, charset),
            equals == end ? "" : decode(form, equals + 1, end, charset));
      }
    }
    return this;
  }

  Map<String, String[]> toMap() {
    if (repeated != null) {
      repeated.forEach((name, all) -> values.put(name, all.toArray(new String[0])));
    }
    return Collections.unmodifiableMap(values);
  }

  private static int indexOf(byte[] form, char wanted, int start, int end) {
    int at = start;
    while (at < end && form[at] != wanted) {
      at++;
    }
    return at;
  }

  private static String decode(byte[] form, int start, int end, Charset charset) {
    int out = start;
    for (int in = start; in < end; in++) {
      int b = form[in];
      if (b == '%') {
        if (in + 2 >= end
            || !HexFormat.isHexDigit(form[in + 1])
            || !HexFormat.isHexDigit(form[in + 2])) {
          throw new BadRequest(
              "A parameter has a % that two hex digits do not follow. Write a percent sign as %25");
        }
        b = HexFormat.fromHexDigit(form[++in]) << 4 | HexFormat.fromHexDigit(form[++in]);
      } else if (b == '+') {
        b = ' ';
      }
      form[out++] = (byte) b;
    }
    return new String(form, start, out - start, charset);
  }
}
