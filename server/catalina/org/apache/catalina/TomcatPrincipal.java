package org.apache.catalina;

import java.security.Principal;
import java.util.Enumeration;
import org.ietf.jgss.GSSCredential;

/** What apps written for Tomcat may cast the container's principal to. */
public interface TomcatPrincipal extends Principal {
  /** The principal that apps should see. */
  Principal getUserPrincipal();

  /** Null unless the user has delegated a Kerberos credential. */
  GSSCredential getGssCredential();

  /** Frees what the store of users holds for this login. It does not end the login. */
  void logout() throws Exception;

  /** Null if the store of users gave nothing of that name. */
  Object getAttribute(String name);

  Enumeration<String> getAttributeNames();
}
