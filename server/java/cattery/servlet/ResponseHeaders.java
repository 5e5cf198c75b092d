package cattery.servlet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A response's header fields, in their order. Names are compared without regard to case. */
final class ResponseHeaders {
  private record Field(String name, String value) {
    boolean closes() {
      return name.equalsIgnoreCase("Connection")
          && value.toLowerCase(Locale.ROOT).contains("close");
    }

    boolean isFraming() {
      return closes() || name.equalsIgnoreCase("Transfer-Encoding");
    }
  }

  private static final String CONTENT_TYPE = "Content-Type";
  private static final int PACKED_NUMBERS = Long.BYTES + 2 * Integer.BYTES;

  private static final Set<String> NOT_IN_TRAILERS =
      Set.of(
          "age",
          "cache-control",
          "connection",
          "content-encoding",
          "content-length",
          "content-range",
          "content-type",
          "date",
          "expires",
          "location",
          "retry-after",
          "set-cookie",
          "trailer",
          "transfer-encoding",
          "vary");

  private final List<Field> fields = new ArrayList<>();

  static boolean isToken(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > '~' || !(Character.isLetterOrDigit(c) || "-!#$%&'*+.^_`|~".indexOf(c) >= 0)) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  void add(String name, String value) {
    if (!isToken(name)) {
      throw new IllegalArgumentException("\"" + name + "\" is not a valid header name");
    }
    fields.add(new Field(name, value));
  }

  void remove(String name) {
    remove(name, "");
  }

  void remove(String name, String valuePrefix) {
    fields.removeIf(f -> f.name.equalsIgnoreCase(name) && f.value.startsWith(valuePrefix));
  }

  void clear() {
    fields.clear();
  }

  String first(String name) {
    for (Field field : fields) {
      if (field.name.equalsIgnoreCase(name)) {
        return field.value;
      }
    }
    return null;
  }

  List<String> all(String name) {
    List<String> values = new ArrayList<>();
    for (Field field : fields) {
      if (field.name.equalsIgnoreCase(name)) {
        values.add(field.value);
      }
    }
    return values;
  }

  List<String> names() {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return fields.stream().map(Field::name).filter(seen::add).toList();
  }

  /**
   * The head as the host reads it: the length, the status, whether to close, whether trailers
   * follow, and the fields as they go on the wire. Framing is the host's business, so the app's own
   * is left out.
   */
  byte[] pack(int status, String contentType, long contentLength, boolean hasTrailers) {
    int size = PACKED_NUMBERS + (contentType == null ? 0 : sizeOf(CONTENT_TYPE, contentType));
    boolean close = false;
    for (Field field : fields) {
      close |= field.closes();
      size += field.isFraming() ? 0 : sizeOf(field.name, field.value);
    }
    ByteBuffer packed =
        ByteBuffer.allocate(size)
            .order(ByteOrder.nativeOrder())
            .putLong(contentLength)
            .putInt(status)
            .putShort((short) (close ? 1 : 0))
            .putShort((short) (hasTrailers ? 1 : 0));
    int at = PACKED_NUMBERS;
    for (Field field : fields) {
      at = field.isFraming() ? at : put(field.name, field.value, packed.array(), at);
    }
    if (contentType != null) {
      at = put(CONTENT_TYPE, contentType, packed.array(), at);
    }
    if (at != size) {
      throw new ConcurrentModificationException("Another thread has changed the headers");
    }
    return packed.array();
  }

  private static int sizeOf(String name, String value) {
    return name.length() + value.length() + ": \r\n".length();
  }

  private static int put(String name, String value, byte[] wire, int start) {
    int at = start;
    for (int i = 0; i < name.length(); i++) {
      wire[at++] = (byte) name.charAt(i);
    }
    wire[at++] = ':';
    wire[at++] = ' ';
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      wire[at++] = (byte) (c > 0xff ? '?' : isControl(c) ? ' ' : c);
    }
    wire[at++] = '\r';
    wire[at++] = '\n';
    return at;
  }

  private static boolean isControl(char c) {
    return (c < ' ' && c != '\t') || c == 0x7f;
  }

  /** {@code given} may be null. Fields that a recipient must know before the body are dropped. */
  static byte[] packTrailers(Map<String, String> given) {
    ResponseHeaders checked = new ResponseHeaders();
    if (given != null) {
      given.forEach(checked::add);
    }
    StringBuilder wire = new StringBuilder();
    for (Field field : checked.fields) {
      if (field.value != null && !NOT_IN_TRAILERS.contains(field.name.toLowerCase(Locale.ROOT))) {
        append(wire, field.name, field.value);
      }
    }
    return wire.toString().getBytes(StandardCharsets.ISO_8859_1);
  }

  static void append(StringBuilder wire, String name, String value) {
    int start = wire.append(name).append(": ").length();
    wire.append(value);
    for (int i = 0; i < value.length(); i++) {
      if (isControl(value.charAt(i))) {
        wire.setCharAt(start + i, ' ');
      }
    }
    wire.append("\r\n");
  }
}
