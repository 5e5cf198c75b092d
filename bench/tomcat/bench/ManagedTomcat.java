package bench;

import org.apache.catalina.Context;
import org.apache.catalina.authenticator.BasicAuthenticator;
import org.apache.catalina.core.JreMemoryLeakPreventionListener;
import org.apache.catalina.core.ThreadLocalLeakPreventionListener;
import org.apache.catalina.manager.ManagerServlet;
import org.apache.catalina.startup.HostConfig;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.LoginConfig;
import org.apache.tomcat.util.descriptor.web.SecurityCollection;
import org.apache.tomcat.util.descriptor.web.SecurityConstraint;

/** Gives Tomcat what its distribution has for redeploys: deployer, manager and leak protection. */
final class ManagedTomcat {
  private static final String ROLE = "manager-script";

  private ManagedTomcat() {}

  static void equip(Tomcat tomcat, String password) {
    tomcat.getServer().addLifecycleListener(new JreMemoryLeakPreventionListener());
    tomcat.getServer().addLifecycleListener(new ThreadLocalLeakPreventionListener());
    tomcat.getHost().addLifecycleListener(new HostConfig());

    Context manager = tomcat.addContext("/manager", null);
    manager.setPrivileged(true);
    Tomcat.addServlet(manager, "manager", ManagerServlet.class.getName());
    manager.addServletMappingDecoded("/text/*", "manager");

    tomcat.addUser("admin", password);
    tomcat.addRole("admin", ROLE);
    SecurityCollection everything = new SecurityCollection();
    everything.addPatternDecoded("/*");
    SecurityConstraint constraint = new SecurityConstraint();
    constraint.addCollection(everything);
    constraint.addAuthRole(ROLE);
    manager.addSecurityRole(ROLE);
    manager.addConstraint(constraint);
    manager.setLoginConfig(new LoginConfig("BASIC", "manager", null, null));
    manager.getPipeline().addValve(new BasicAuthenticator());
  }
}
