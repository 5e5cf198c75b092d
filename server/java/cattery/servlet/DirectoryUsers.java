package cattery.servlet;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.naming.AuthenticationException;
import javax.naming.InvalidNameException;
import javax.naming.NameNotFoundException;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.PartialResultException;
import javax.naming.directory.Attribute;
import javax.naming.directory.Attributes;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;
import javax.naming.directory.SearchControls;
import javax.naming.directory.SearchResult;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/** The users of security.ldap. No connection outlasts a call. */
final class DirectoryUsers implements UserStore {
  private interface Work<T> {
    T run(DirContext directory) throws NamingException;
  }

  /** The directory would not bind as that DN, with that password. */
  private static final class Refused extends NamingException {
    private static final long serialVersionUID = 1;

    Refused(NamingException cause) {
      setRootCause(cause);
    }
  }

  private static final String NO_ATTRIBUTES = "1.1";

  private final Tree config;
  private final Notices notices;

  DirectoryUsers(Tree config, Notices notices) {
    this.config = config;
    this.notices = notices;
  }

  @Override
  public User verify(String name, String password) throws Down {
    try {
      String dn = dnOf(name);
      if (dn == null) {
        bindAsNoOne(password);
        return null;
      }
      boolean readsItself = config.text("bind_dn") == null;
      User user;
      try {
        user = connected(dn, password, own -> readsItself ? describe(own, dn, name) : null);
      } catch (Refused refused) {
        if (refused.getRootCause() instanceof InvalidNameException) {
          notices.error(
              "the directory takes what security.ldap.user_pattern made of a name as no valid DN."
                  + " If no one can log in, correct the pattern.");
        }
        return null;
      }
      return readsItself ? user : asServer(ours -> describe(ours, dn, name));
    } catch (NamingException e) {
      throw down(e);
    }
  }

  @Override
  public User find(String name) throws Down {
    try {
      String dn = dnOf(name);
      return dn == null
          ? null
          : asServer(ours -> exists(ours, dn) ? describe(ours, dn, name) : null);
    } catch (NamingException e) {
      throw down(e);
    }
  }

  /** So that an unknown name takes as long as a known one. */
  private void bindAsNoOne(String password) {
    String base = config.text("user_base") == null ? "" : "," + config.text("user_base");
    try {
      connected("cn=" + Secrets.newKey() + base, password, nothing -> null);
    } catch (NamingException expected) {
      // Directories differ in how they refuse it.
    }
  }

  private Down down(NamingException cause) {
    String store = "the directory " + config.text("url");
    return cause instanceof Refused && cause.getRootCause() instanceof NamingException why
        ? new Down(store + " (check bind_dn and bind_password)", why)
        : new Down(store, cause);
  }

  /** Null if a search finds no one, or more than one. */
  private String dnOf(String name) throws NamingException {
    if (config.text("user_pattern") != null) {
      return config.text("user_pattern").replace("{0}", Rdn.escapeValue(name));
    }
    List<SearchResult> found =
        asServer(ours -> search(ours, "user_base", "user_search", NO_ATTRIBUTES, name));
    if (found.size() > 1) {
      notices.error(
          "security.ldap.user_search finds more than one entry for a name, which therefore cannot"
              + " log in. Narrow it, or user_base.");
    }
    return found.size() == 1 ? found.get(0).getNameInNamespace() : null;
  }

  private static boolean exists(DirContext directory, String dn) throws NamingException {
    try {
      directory.getAttributes(new LdapName(dn), new String[] {NO_ATTRIBUTES});
      return true;
    } catch (NameNotFoundException | InvalidNameException absent) {
      return false;
    }
  }

  private User describe(DirContext directory, String dn, String name) throws NamingException {
    Set<String> roles = new HashSet<>();
    String own = config.text("user_role_name");
    if (own != null) {
      addValues(directory.getAttributes(new LdapName(dn), new String[] {own}), roles);
    }
    if (config.text("role_search") != null) {
      String naming = config.text("role_name");
      for (SearchResult role : search(directory, "role_base", "role_search", naming, dn, name)) {
        addValues(role.getAttributes(), roles);
      }
    }
    return new User(name, roles);
  }

  private static void addValues(Attributes attributes, Set<String> into) throws NamingException {
    for (NamingEnumeration<? extends Attribute> all = attributes.getAll(); all.hasMore(); ) {
      for (NamingEnumeration<?> values = all.next().getAll(); values.hasMore(); ) {
        into.add(values.next().toString());
      }
    }
  }

  /** The provider escapes the {@code values} as it puts them into the filter. */
  private List<SearchResult> search(
      DirContext directory, String baseKey, String filterKey, String attribute, Object... values)
      throws NamingException {
    SearchControls controls = new SearchControls();
    controls.setSearchScope(SearchControls.SUBTREE_SCOPE);
    controls.setReturningAttributes(new String[] {attribute});
    LdapName base = new LdapName(Objects.toString(config.text(baseKey), ""));
    List<SearchResult> found = new ArrayList<>();
    NamingEnumeration<SearchResult> results =
        directory.search(base, config.text(filterKey), values, controls);
    try {
      while (results.hasMore()) {
        found.add(results.next());
      }
    } catch (PartialResultException referral) {
      // Active Directory ends its answers with referrals. Passwords go to the one server only.
    } finally {
      results.close();
    }
    return found;
  }

  private <T> T asServer(Work<T> work) throws NamingException {
    return connected(config.text("bind_dn"), config.text("bind_password"), work);
  }

  /** With no {@code dn}, anonymously. */
  private <T> T connected(String dn, String password, Work<T> work) throws NamingException {
    Hashtable<String, String> settings = new Hashtable<>();
    settings.put(DirContext.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
    settings.put(DirContext.PROVIDER_URL, config.text("url"));
    settings.put(DirContext.REFERRAL, "ignore");
    settings.put("java.naming.ldap.version", "3");
    settings.put("com.sun.jndi.ldap.connect.timeout", config.number("timeout").toString());
    settings.put("com.sun.jndi.ldap.read.timeout", config.number("timeout").toString());
    settings.put(DirContext.SECURITY_AUTHENTICATION, dn == null ? "none" : "simple");
    if (dn != null) {
      settings.put(DirContext.SECURITY_PRINCIPAL, dn);
      settings.put(DirContext.SECURITY_CREDENTIALS, password);
    }
    // Otherwise the app's jndi.properties would apply, and the provider's thread get its loader.
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    try {
      DirContext directory = bind(settings);
      try {
        return work.run(directory);
      } finally {
        directory.close();
      }
    } finally {
      thread.setContextClassLoader(outer);
    }
  }

  private static DirContext bind(Hashtable<String, String> settings) throws NamingException {
    try {
      return new InitialDirContext(settings);
    } catch (AuthenticationException | InvalidNameException e) {
      throw new Refused(e);
    }
  }
}
