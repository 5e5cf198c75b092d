package cattery.servlet;

import java.util.Set;

/** A place that knows users. Any thread may use it. */
interface UserStore {
  /** The store cannot answer, which says nothing about the user. */
  final class Down extends Exception {
    private static final long serialVersionUID = 1;

    Down(String store, Exception cause) {
      super(store + " cannot be used: " + Failures.summary(cause));
    }
  }

  /** Null unless the password is the user's. An unknown name takes as long as a known one. */
  User verify(String name, String password) throws Down;

  /** Null if it has no such user. */
  User find(String name) throws Down;

  /** Throws if the settings name something that does not exist. It asks nothing of a server. */
  default void locate() throws Down {}

  /** The hexadecimal hash of "name:realm:password"; null if it has none. */
  default String digest(String name, String realm, String algorithm) throws Down {
    return null;
  }

  /** Those by which it can have digests for the realm. */
  default Set<String> digestAlgorithms(String realm) {
    return Set.of();
  }
}
