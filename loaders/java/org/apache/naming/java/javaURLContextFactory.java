package org.apache.naming.java;

import cattery.loader.Namespace;
import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.spi.InitialContextFactory;
import javax.naming.spi.ObjectFactory;

/** Serves the scheme "java:". It has the name of Tomcat's, which apps' settings spell out. */
public final class javaURLContextFactory implements ObjectFactory, InitialContextFactory {
  /** The JDK calls this. */
  public javaURLContextFactory() {}

  @Override
  public Context getObjectInstance(
      Object url, Name name, Context parent, Hashtable<?, ?> environment) {
    return getInitialContext(environment);
  }

  @Override
  public Context getInitialContext(Hashtable<?, ?> environment) {
    return Namespace.current().open(environment);
  }
}
