package cattery.servlet;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import javax.security.auth.x500.X500Principal;

/** An app's stores of users, asked in turn, behind the lockout. Any thread may use it. */
final class Realm {
  /** No store let the user in, and one could not be asked. The log has the cause. */
  static final class Outage extends Exception {
    private static final long serialVersionUID = 1;

    Outage() {
      super("Logins cannot be checked at the moment. The server's log has the cause");
    }
  }

  /**
   * Who has logged in, and how.
   *
   * @param stamp null unless the user is one of security.users
   */
  record Login(User user, String type, String stamp) implements Serializable {}

  private interface Question {
    User ask(UserStore store) throws UserStore.Down;
  }

  static final String HOW_TO_ADD_USERS =
      "Set security.users, security.data_source or security.ldap in conf/cattery.yaml";

  private static final int MAX_NAME_LENGTH = 1024;

  private final ConfiguredUsers configured;
  private final List<UserStore> stores = new ArrayList<>();
  private final Lockout lockout;
  private final Notices notices;

  Realm(Tree config, Naming naming, Notices notices) {
    this.notices = notices;
    lockout = new Lockout(config);
    configured = new ConfiguredUsers(config.tree("users"));
    if (!configured.isEmpty()) {
      stores.add(configured);
    }
    if (config.tree("data_source") != null) {
      stores.add(new DatabaseUsers(config.tree("data_source"), naming, notices));
    }
    if (config.tree("ldap") != null) {
      stores.add(new DirectoryUsers(config.tree("ldap"), notices));
    }
  }

  boolean isEmpty() {
    return stores.isEmpty();
  }

  /** For an app that is starting and needs logins. */
  void reportGaps(AppLog log) {
    if (isEmpty()) {
      log.warn("no one can log in, since no users are configured. " + HOW_TO_ADD_USERS + ".");
    }
    for (UserStore store : stores) {
      try {
        store.locate();
      } catch (UserStore.Down down) {
        log.warn("logins will fail, because " + down.getMessage());
      }
    }
  }

  boolean isLockedOut(String name) {
    return lockout.bars(name);
  }

  Login login(User user, String type) {
    return new Login(user, type, configured.stamp(user));
  }

  /**
   * A login out of a session, as today's settings see it: with the roles that they give, or null if
   * they have dropped the user or changed the password.
   */
  Login resume(Login kept) {
    if (kept.stamp == null) {
      return stores.size() > (configured.isEmpty() ? 0 : 1) ? kept : null;
    }
    User user = configured.find(kept.user.name());
    return user != null && kept.stamp.equals(configured.stamp(user))
        ? new Login(user, kept.type, kept.stamp)
        : null;
  }

  /** Null if it is refused. Either may be null. */
  User verify(String name, String password) throws Outage {
    // A directory takes an empty password as an anonymous bind, which succeeds.
    if (password == null || password.isEmpty()) {
      return null;
    }
    User user = attempt(name, store -> store.verify(name, password));
    if (user != null) {
      succeeded(name);
    }
    return user;
  }

  /**
   * Null unless the user's digest passes {@code proof}. A proof may be a replay, so the caller says
   * whether the login has {@link #succeeded}.
   */
  User verifyDigest(String name, String realm, String algorithm, Predicate<String> proof)
      throws Outage {
    return attempt(
        name,
        store -> {
          String digest = store.digest(name, realm, algorithm);
          if (digest == null && store.find(name) != null) {
            notices.error(
                "the user \"%s\" has no %s digest for the realm \"%s\", and DIGEST cannot use a"
                        .formatted(name, algorithm, realm)
                    + " password's hash. Make one with \"cattery hash-password --user NAME --realm"
                    + " REALM\".");
          }
          return proof.test(digest != null ? digest : "") && digest != null
              ? store.find(name)
              : null;
        });
  }

  void succeeded(String name) {
    lockout.succeeded(name);
  }

  boolean hasDigests(String realm, String algorithm) {
    return stores.stream().anyMatch(store -> store.digestAlgorithms(realm).contains(algorithm));
  }

  /** For a certificate that the connection has proved. Null if its subject is no user. */
  User identify(X500Principal subject) throws Outage {
    String name = configured.nameOf(subject);
    return name != null
        ? configured.find(name)
        : first(store -> store.find(subject.toString()), new ArrayList<>());
  }

  private User attempt(String name, Question question) throws Outage {
    // Some databases answer a NUL with an error, which would pass for an outage.
    if (name == null
        || name.isBlank()
        || name.length() > MAX_NAME_LENGTH
        || name.chars().anyMatch(Character::isISOControl)
        || lockout.bars(name)) {
      return null;
    }
    List<UserStore> refusing = new ArrayList<>();
    User user;
    try {
      user = first(question, refusing);
    } catch (Outage outage) {
      // One store's outage neither locks its users out nor opens the others to guessing.
      if (knows(refusing, name)) {
        failed(name, refusing);
      }
      if (lockout.bars(name)) {
        return null;
      }
      throw outage;
    }
    if (user == null) {
      failed(name, refusing);
    }
    return lockout.bars(name) ? null : user; // Guesses that ran side by side may have locked it.
  }

  private User first(Question question, List<UserStore> refusing) throws Outage {
    for (UserStore store : stores) {
      try {
        User user = question.ask(store);
        if (user != null) {
          return user;
        }
        refusing.add(store);
      } catch (UserStore.Down down) {
        notices.error("logins fail, because " + down.getMessage());
      }
    }
    if (refusing.size() < stores.size()) {
      throw new Outage();
    }
    return null;
  }

  private void failed(String name, List<UserStore> refusing) {
    if (lockout.failed(name)) {
      // What is no one's name may be a password, typed into the wrong field.
      String who = knows(refusing, name) ? "the user \"" + name + "\"" : "an unlisted name";
      notices.error(who + " is locked out " + lockout + ".");
    }
  }

  private static boolean knows(List<UserStore> among, String name) {
    for (UserStore store : among) {
      try {
        if (store.find(name) != null) {
          return true;
        }
      } catch (UserStore.Down unlisted) {
        // A directory may check passwords and yet let no one list its users.
      }
    }
    return false;
  }
}
