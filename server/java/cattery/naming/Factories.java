package cattery.naming;

import java.lang.reflect.Constructor;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import javax.naming.CompositeName;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.Reference;
import javax.naming.StringRefAddr;
import javax.naming.spi.ObjectFactory;

/** Chooses what makes a resource, by the attributes of Tomcat's Resource element. */
final class Factories {
  static final String DATA_SOURCE = "javax.sql.DataSource";
  static final String MAIL_SESSION = "jakarta.mail.Session";

  private static final String DBCP = "org.apache.tomcat.dbcp.dbcp2.BasicDataSourceFactory";
  private static final String JDBC_POOL = "org.apache.tomcat.jdbc.pool.DataSourceFactory";
  private static final String BEAN = "org.apache.naming.factory.BeanFactory";
  private static final String MAIL = "org.apache.naming.factory.MailSessionFactory";

  /** These describe a resource, and set nothing in it. */
  private static final List<String> DESCRIPTIVE =
      List.of("auth", "description", "scope", "singleton", "factory");

  private Factories() {}

  static String factoryOf(Attributes resource, String type) throws ConfigurationException {
    String named = resource.rest().get("factory");
    if (named != null) {
      return named.strip();
    }
    return switch (type) {
      case DATA_SOURCE -> DBCP;
      case MAIL_SESSION -> MAIL;
      default ->
          throw resource.refusal(
              "nothing makes a "
                  + type
                  + ". Name an ObjectFactory in the attribute factory, or "
                  + BEAN
                  + " for a bean");
    };
  }

  /** Whether it stands for a pool of ours. An app that brings the pool has to get its own class. */
  static boolean isOurPool(String factory, Scope scope) {
    return (factory.equals(DBCP) || factory.equals(JDBC_POOL))
        && scope.loader().getResource(factory.replace('.', '/') + ".class") == null;
  }

  /** Checks all that can be checked without making it. {@code name} starts with "java:". */
  static Resource.Maker maker(
      Environment environment, String name, String type, String factory, Attributes resource)
      throws ConfigurationException {
    boolean pool = isOurPool(factory, resource.scope);
    if (!pool && !factory.equals(BEAN) && !factory.equals(MAIL)) {
      return foreign(environment, name, type, factory, resource);
    }
    DESCRIPTIVE.forEach(resource::take);
    if (!pool) {
      return factory.equals(BEAN) ? bean(type, resource) : MailSessions.maker(resource);
    }
    if (!type.equals(DATA_SOURCE) && !type.startsWith("org.apache.tomcat.")) {
      throw resource.refusal("Cattery's pools are of the type " + DATA_SOURCE + ", not " + type);
    }
    return factory.equals(DBCP)
        ? () -> new DbcpPool(resource.with(resource.rest()), null)
        : () -> new JdbcPool(resource.with(resource.rest()), environment);
  }

  private static Resource.Maker bean(String type, Attributes resource)
      throws ConfigurationException {
    Constructor<?> constructor = constructorOf(resource, resource.load("type", type));
    Attributes.Setters setters = resource.settersOf(constructor.getDeclaringClass());
    return () -> {
      Object bean = constructor.newInstance();
      setters.applyTo(bean);
      return bean;
    };
  }

  private static Resource.Maker foreign(
      Environment environment, String name, String type, String factory, Attributes resource)
      throws ConfigurationException {
    if (factory.matches("org\\.apache\\.(catalina|naming|tomcat\\.dbcp\\.dbcp)\\..*")) {
      throw resource.refusal(
          "Cattery lacks Tomcat's factory "
              + factory
              + ". Remove the resource, or define its name anew under naming.resources");
    }
    Class<?> loaded = resource.load("factory", factory);
    if (!ObjectFactory.class.isAssignableFrom(loaded)) {
      throw resource.refusal(factory + " does not implement " + ObjectFactory.class.getName());
    }
    Constructor<?> constructor = constructorOf(resource, loaded);
    return () -> {
      Reference reference = new Reference(type, factory, null);
      for (Map.Entry<String, String> attribute : resource.rest().entrySet()) {
        reference.add(new StringRefAddr(attribute.getKey(), attribute.getValue()));
      }
      Name whole = new CompositeName(name);
      int last = whole.size() - 1;
      Context parent =
          (Context) environment.lookup(last == 0 ? "java:" : "" + whole.getPrefix(last));
      return ((ObjectFactory) constructor.newInstance())
          .getObjectInstance(reference, whole.getSuffix(last), parent, new Hashtable<>());
    };
  }

  static Constructor<?> constructorOf(Attributes resource, Class<?> type)
      throws ConfigurationException {
    try {
      return type.getConstructor();
    } catch (NoSuchMethodException e) {
      throw resource.refusal(type.getName() + " needs a public constructor without parameters");
    }
  }
}
