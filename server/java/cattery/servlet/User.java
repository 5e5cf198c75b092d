package cattery.servlet;

import java.io.Serializable;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Set;
import org.apache.catalina.TomcatPrincipal;
import org.ietf.jgss.GSSCredential;

/** Someone whom a store of users knows. It holds no secret, so apps and sessions may keep it. */
public record User(String name, Set<String> roles) implements TomcatPrincipal, Serializable {
  public User {
    roles = Set.copyOf(roles);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Principal getUserPrincipal() {
    return this;
  }

  @Override
  public GSSCredential getGssCredential() {
    return null;
  }

  @Override
  public void logout() {
    // No store holds anything for a login.
  }

  @Override
  public Object getAttribute(String attribute) {
    return null;
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    return Collections.emptyEnumeration();
  }

  @Override
  public String toString() {
    return name;
  }
}
