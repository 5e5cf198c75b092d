package cattery.servlet;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A request up to its body.
 *
 * @param uri the path as it was sent
 * @param query null if there is none
 * @param authority empty unless the target was an absolute URL
 * @param contentLength -1 if it is unknown
 */
record Head(
    String method,
    String uri,
    String query,
    String authority,
    boolean http10,
    long contentLength,
    boolean chunked,
    HeaderBlock headers) {

  static Head unpack(Unpacker in) {
    return new Head(
        in.nextText(),
        in.nextText(),
        withoutMark(in.nextText()),
        in.nextText(),
        in.nextBoolean(),
        in.nextLong(),
        in.nextBoolean(),
        in.nextHeaders(StandardCharsets.ISO_8859_1));
  }

  private static String withoutMark(String query) {
    return query.isEmpty() ? null : query.substring(1);
  }

  /** The same target, asked for in another way. */
  Head with(String otherMethod, HeaderBlock otherHeaders, long length) {
    return new Head(otherMethod, uri, query, authority, http10, length, false, otherHeaders);
  }

  boolean hasBody() {
    return chunked || contentLength > 0;
  }

  /** The host that the client asked for; null if it named none. */
  String host() {
    String both = hostAndPort();
    return both.isEmpty() ? null : both.substring(0, hostLength(both));
  }

  int port() {
    String both = hostAndPort();
    int start = hostLength(both) + 1;
    try {
      return start < both.length()
          ? Integer.parseUnsignedInt(both.substring(start))
          : Urls.HTTP_PORT;
    } catch (NumberFormatException e) {
      throw new BadRequest("The port in the Host field is not a number");
    }
  }

  /** What the client accepts, best first; the server's own locale if it names none. */
  List<Locale> locales() {
    List<Locale.LanguageRange> ranges = new ArrayList<>();
    for (String item : String.join(",", headers.all("Accept-Language")).split(",")) {
      try {
        // The parser appends equivalents, such as "iw" for "he", that the client did not name.
        ranges.add(Locale.LanguageRange.parse(item).get(0));
      } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
        // The client's other choices still hold.
      }
    }
    List<Locale> locales =
        ranges.stream()
            .filter(range -> range.getWeight() > 0 && !range.getRange().startsWith("*"))
            .sorted(Comparator.comparingDouble(Locale.LanguageRange::getWeight).reversed())
            .map(range -> Locale.forLanguageTag(range.getRange()))
            .toList();
    return locales.isEmpty() ? List.of(Locale.getDefault()) : locales;
  }

  private String hostAndPort() {
    return authority.isEmpty() ? Objects.requireNonNullElse(headers.first("Host"), "") : authority;
  }

  private static int hostLength(String hostAndPort) {
    int colon = hostAndPort.lastIndexOf(':');
    return colon > hostAndPort.lastIndexOf(']') ? colon : hostAndPort.length();
  }
}
