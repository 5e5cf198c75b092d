package cattery.servlet;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** RFC 7616, with the quality of protection "auth". */
final class DigestLogin implements LoginMethod {
  /** The stronger one first. */
  static final List<String> ALGORITHMS = List.of("SHA-256", "MD5");

  private final Realm realm;
  private final String realmName;
  private final Nonces nonces;
  private final List<String> offered;

  DigestLogin(Application app, String realmName, Tree config) {
    this.realmName = realmName;
    realm = app.security().realm();
    nonces = new Nonces(config.number("nonce_lifetime"));
    List<String> stored = ALGORITHMS.stream().filter(a -> realm.hasDigests(realmName, a)).toList();
    offered = stored.isEmpty() ? ALGORITHMS : stored;
    if (stored.isEmpty() && !realm.isEmpty()) {
      app.log()
          .warn(
              "no one can log in by DIGEST, since no user has a digest for the realm \""
                  + realmName
                  + "\". Make them with \"cattery hash-password --user NAME --realm REALM\".");
    }
  }

  @Override
  public String type() {
    return HttpServletRequest.DIGEST_AUTH;
  }

  @Override
  public boolean isOffered(Request request) {
    return AuthFields.credentials(request, "Digest") != null;
  }

  @Override
  public User authenticate(Request request, HttpServletResponse response)
      throws IOException, Realm.Outage {
    String credentials = AuthFields.credentials(request, "Digest");
    Map<String, String> given = credentials == null ? Map.of() : AuthFields.parameters(credentials);
    User user = fits(given, request.head()) ? verify(given, request.head().method()) : null;
    if (user != null && nonces.use(given.get("nonce"), Long.parseLong(given.get("nc"), 16))) {
      realm.succeeded(user.name());
      return user;
    }
    // "stale" has a client that knows the password try again, without asking its user.
    String rest = ", nonce=\"" + nonces.issue() + "\"" + (user != null ? ", stale=true" : "");
    for (String algorithm : offered) {
      response.addHeader(
          AuthFields.CHALLENGE,
          "Digest realm=%s, qop=\"auth\", algorithm=%s, charset=UTF-8%s"
              .formatted(AuthFields.quote(realmName), algorithm, rest));
    }
    response.sendError(HttpServletResponse.SC_UNAUTHORIZED);
    return null;
  }

  /** Whether it is whole, and was made for this realm and this request. */
  private boolean fits(Map<String, String> given, Head head) {
    return given.keySet().containsAll(List.of("nonce", "cnonce", "nc", "response", "uri"))
        && realmName.equals(given.get("realm"))
        && "auth".equals(given.get("qop"))
        && given.get("nc").matches("\\p{XDigit}{1,8}")
        && offered.contains(algorithm(given))
        && given
            .get("uri")
            .replaceFirst("^https?://[^/]*", "")
            .equals(head.query() == null ? head.uri() : head.uri() + "?" + head.query());
  }

  private User verify(Map<String, String> given, String method) throws Realm.Outage {
    String algorithm = algorithm(given);
    String rest =
        String.join(
            ":",
            given.get("nonce"),
            given.get("nc"),
            given.get("cnonce"),
            given.get("qop"),
            Secrets.hash(algorithm, method, given.get("uri")));
    String proof = given.get("response").toLowerCase(Locale.ROOT);
    return realm.verifyDigest(
        name(given),
        realmName,
        algorithm,
        digest -> Secrets.equal(proof, Secrets.hash(algorithm, digest, rest)));
  }

  private static String algorithm(Map<String, String> given) {
    return given.getOrDefault("algorithm", "MD5").toUpperCase(Locale.ROOT);
  }

  /** Null if it is absent or malformed. */
  private static String name(Map<String, String> given) {
    String[] extended = given.getOrDefault("username*", "").split("'", 3);
    if (extended.length < 3 || !extended[0].equalsIgnoreCase("UTF-8")) {
      return given.get("username");
    }
    try {
      return URLDecoder.decode(extended[2].replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }
}
