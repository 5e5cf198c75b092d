package cattery.servlet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.security.auth.x500.X500Principal;

/** The users of security.users. */
final class ConfiguredUsers implements UserStore {
  /** {@code stamp} changes with the user's secrets. {@code hash} may be null. */
  private record Entry(User user, String hash, List<Digest> digests, String stamp) {}

  private record Digest(String algorithm, String value, String realm) {
    static Digest parse(String text) {
      String[] parts = text.split(":", 3);
      return new Digest(parts[0], parts[1].toLowerCase(Locale.ROOT), parts[2]);
    }
  }

  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<X500Principal, String> subjects = new HashMap<>();

  /** Any user's hash, to spend the same time on a name that has none. */
  private String decoy;

  ConfiguredUsers(Tree users) {
    users.fields().keySet().forEach(name -> add((String) name, users.tree((String) name)));
  }

  private void add(String name, Tree settings) {
    String hash = settings.text("password");
    List<String> digests = settings.texts("digests");
    entries.put(
        name,
        new Entry(
            new User(name, Set.copyOf(settings.texts("roles"))),
            hash,
            digests.stream().map(Digest::parse).toList(),
            Secrets.fingerprint(Objects.toString(hash), digests.toString())));
    decoy = hash != null ? hash : decoy;
    try {
      subjects.put(new X500Principal(name), name);
    } catch (IllegalArgumentException ordinaryName) {
      // No certificate can have it as its subject.
    }
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** The name of the user with that subject, however it is spelt; null if there is none. */
  String nameOf(X500Principal subject) {
    return subjects.get(subject);
  }

  /** Null unless {@code user} came from here. */
  String stamp(User user) {
    Entry entry = entries.get(user.name());
    return entry != null && entry.user == user ? entry.stamp : null;
  }

  @Override
  public User verify(String name, String password) {
    Entry entry = entries.get(name);
    String hash = entry == null ? null : entry.hash;
    boolean matches =
        decoy != null
            && Secrets.verify(password, hash != null ? hash : decoy, null) == Secrets.Verdict.MATCH;
    return matches && hash != null ? entry.user : null;
  }

  @Override
  public User find(String name) {
    Entry entry = entries.get(name);
    return entry == null ? null : entry.user;
  }

  @Override
  public String digest(String name, String realm, String algorithm) {
    Entry entry = entries.get(name);
    for (Digest digest : entry == null ? List.<Digest>of() : entry.digests) {
      if (digest.realm.equals(realm) && digest.algorithm.equals(algorithm)) {
        return digest.value;
      }
    }
    return null;
  }

  /** A client takes the first one on offer, so those that all users have are better. */
  @Override
  public Set<String> digestAlgorithms(String realm) {
    Set<String> any = new HashSet<>();
    Set<String> common = new HashSet<>(DigestLogin.ALGORITHMS);
    for (String name : entries.keySet()) {
      List<String> own =
          DigestLogin.ALGORITHMS.stream().filter(a -> digest(name, realm, a) != null).toList();
      if (!own.isEmpty()) {
        any.addAll(own);
        common.retainAll(own);
      }
    }
    return any.isEmpty() || common.isEmpty() ? any : common;
  }
}
