package cattery.servlet;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Header fields as the host checked them: "Name: value\r\n" for each. Only what is asked for
 * becomes a string.
 */
final class HeaderBlock {
  private final byte[] bytes;
  private final int start;
  private final int end;
  private final Charset charset;

  HeaderBlock(byte[] bytes, int start, int end, Charset charset) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.charset = charset;
  }

  String first(String name) {
    int line = find(name, start);
    return line < end ? value(line, name) : null;
  }

  List<String> all(String name) {
    List<String> values = new ArrayList<>();
    for (int line = find(name, start); line < end; line = find(name, after(line))) {
      values.add(value(line, name));
    }
    return values;
  }

  /** Each name once, as it was first spelt. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int line = start; line < end; line = after(line)) {
      String name = new String(bytes, line, indexOf(':', line) - line, charset);
      if (seen.add(name)) {
        names.add(name);
      }
    }
    return names;
  }

  private int find(String name, int from) {
    int line = from;
    while (line < end && !isNamed(line, name)) {
      line = after(line);
    }
    return line;
  }

  private boolean isNamed(int line, String name) {
    int colon = line + name.length();
    if (colon >= end || bytes[colon] != ':') {
      return false;
    }
    for (int i = 0; i < name.length(); i++) {
      int actual = bytes[line + i];
      if (actual == ':' || lowerCase(actual) != lowerCase(name.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private String value(int line, String name) {
    int from = line + name.length() + ": ".length();
    return new String(bytes, from, after(from) - "\r\n".length() - from, charset);
  }

  private int after(int line) {
    return indexOf('\n', line) + 1;
  }

  private int indexOf(char wanted, int from) {
    int at = from;
    while (bytes[at] != wanted) {
      at++;
    }
    return at;
  }

  private static int lowerCase(int c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
  }
}
