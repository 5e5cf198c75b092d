package cattery.servlet;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.concurrent.TimeUnit;

/** RFC 7617. Each request brings the password, so the ones that were right are remembered. */
final class BasicLogin implements LoginMethod {
  /** A database or a directory can change at any time. The settings cannot. */
  private static final long TRUST_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** One name and password. Requests that bring them together wait for one check. */
  private final class Check {
    private User user;
    private long checkedNanos;

    synchronized User result(String name, String password) throws Realm.Outage {
      if (user == null
          || (System.nanoTime() - checkedNanos > TRUST_NANOS
              && realm.login(user, type()).stamp() == null)) {
        user = realm.verify(name, password);
        checkedNanos = System.nanoTime();
      }
      return user;
    }
  }

  private final Realm realm;
  private final String challenge;
  private final String key = Secrets.newKey();
  private final Recent<String, Check> checks = new Recent<>(10_000);

  BasicLogin(Realm realm, String realmName) {
    this.realm = realm;
    challenge = "Basic realm=" + AuthFields.quote(realmName) + ", charset=\"UTF-8\"";
  }

  @Override
  public String type() {
    return HttpServletRequest.BASIC_AUTH;
  }

  @Override
  public boolean isOffered(Request request) {
    return AuthFields.credentials(request, "Basic") != null;
  }

  @Override
  public User authenticate(Request request, HttpServletResponse response)
      throws IOException, Realm.Outage {
    String[] pair = decode(AuthFields.credentials(request, "Basic")).split(":", 2);
    User user = pair.length == 2 ? verify(pair[0], pair[1]) : null;
    if (user == null) {
      response.setHeader(AuthFields.CHALLENGE, challenge);
      response.sendError(HttpServletResponse.SC_UNAUTHORIZED);
    }
    return user;
  }

  private static String decode(String encoded) {
    try {
      return encoded == null
          ? ""
          : new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException malformed) {
      return "";
    }
  }

  private User verify(String name, String password) throws Realm.Outage {
    if (realm.isLockedOut(name)) {
      return null; // Or what is remembered would let guessing go on.
    }
    String id = Secrets.fingerprint(key, name, password);
    Check check;
    synchronized (checks) {
      check = checks.get(id);
      if (check == null) {
        check = new Check();
        checks.put(id, check);
      }
    }
    User user = check.result(name, password);
    if (user == null) {
      checks.remove(id);
    }
    return user;
  }
}
