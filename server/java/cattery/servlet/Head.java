package cattery.servlet;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * A request up to its body.
 *
 * @param uri the path as it was sent
 * @param query null if there is none
 * @param secure whether the client used HTTPS, to us or to a trusted proxy
 * @param contentLength -1 if it is unknown
 */
record Head(
    String method,
    String uri,
    String query,
    Version version,
    boolean secure,
    long contentLength,
    boolean chunked,
    HeaderBlock headers) {

  enum Version {
    HTTP_1_0("HTTP/1.0"),
    HTTP_1_1("HTTP/1.1"),
    HTTP_2("HTTP/2.0");

    final String text;

    Version(String text) {
      this.text = text;
    }

    static Version of(int number) {
      return number == 11 ? HTTP_1_1 : number == 20 ? HTTP_2 : HTTP_1_0;
    }
  }

  static Head unpack(Unpacker in) {
    return new Head(
        in.nextText(),
        in.nextText(),
        withoutMark(in.nextText()),
        Version.of(in.nextInt()),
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
    return new Head(otherMethod, uri, query, version, secure, length, false, otherHeaders);
  }

  boolean mayHaveTrailers() {
    return version == Version.HTTP_2 ? hasBody() : chunked;
  }

  boolean hasBody() {
    return chunked || contentLength > 0;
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
}
