package cattery.servlet;

import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * A Content-Type with its charset taken out.
 *
 * @param rest the media type and its other parameters
 * @param charset null if it names none
 */
record ContentType(String rest, String charset) {
  private static final String CHARSET = "charset=";

  static ContentType parse(String value) {
    for (int start = semicolon(value, 0); start < value.length(); ) {
      int end = semicolon(value, start + 1);
      String parameter = value.substring(start + 1, end).strip();
      if (parameter.regionMatches(true, 0, CHARSET, 0, CHARSET.length())) {
        String name = parameter.substring(CHARSET.length()).replace("\"", "").strip();
        return new ContentType(
            value.substring(0, start).strip() + value.substring(end), name.isEmpty() ? null : name);
      }
      start = end;
    }
    return new ContentType(value, null);
  }

  /** Whether {@code value}, which may be null, names that media type. */
  static boolean is(String value, String mediaType) {
    return value != null
        && value.substring(0, semicolon(value, 0)).strip().equalsIgnoreCase(mediaType);
  }

  /** Null stands for the specification's default. */
  static Charset charsetNamed(String name) throws UnsupportedEncodingException {
    try {
      return name == null ? StandardCharsets.ISO_8859_1 : Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new UnsupportedEncodingException(name);
    }
  }

  private static int semicolon(String value, int from) {
    boolean quoted = false;
    for (int i = from; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c == ';' && !quoted) {
        return i;
      } else if (c == '"') {
        quoted = !quoted;
      } else if (c == '\\' && quoted) {
        i++;
      }
    }
    return value.length();
  }
}
