package cattery.servlet;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** URLs as apps write them. */
final class Urls {
  private static final int HTTP_PORT = 80;
  private static final int HTTPS_PORT = 443;

  private static final String PUNCTUATION = "-._~!$&'()*+,=:@/%;?#[]";
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Urls() {}

  /** The port that a URL leaves out. */
  static int usualPort(boolean secure) {
    return secure ? HTTPS_PORT : HTTP_PORT;
  }

  /** Escapes what no URL may hold. Escapes and delimiters stay as they are. */
  static String escapeStrays(String url) {
    StringBuilder escaped = new StringBuilder(url.length());
    for (byte b : url.getBytes(StandardCharsets.UTF_8)) {
      if (b > 0 && (Character.isLetterOrDigit(b) || PUNCTUATION.indexOf(b) >= 0)) {
        escaped.append((char) b);
      } else {
        HEX.toHexDigits(escaped.append('%'), b);
      }
    }
    return escaped.toString();
  }

  /** Where the query or the fragment starts, or else the length. */
  static int pathEnd(String url) {
    int end = 0;
    while (end < url.length() && url.charAt(end) != '?' && url.charAt(end) != '#') {
      end++;
    }
    return end;
  }

  /** The absolute form of {@code reference}, without its query; null if it is no URL. */
  static URI resolve(String base, String reference) {
    try {
      URI from = new URI(escapeStrays(base));
      String path = reference.substring(0, pathEnd(reference));
      return path.isEmpty() ? from : from.resolve(new URI(escapeStrays(path))).normalize();
    } catch (URISyntaxException e) {
      return null;
    }
  }

  /** {@code reference} as it is, if it cannot be resolved. */
  static String absolute(String base, String reference) {
    URI target = resolve(base, reference);
    return target == null ? reference : target + reference.substring(pathEnd(reference));
  }
}
