package cattery.naming;

import cattery.loader.Namespace;
import java.lang.reflect.InvocationTargetException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.naming.NamingException;

/** Something that a factory makes on first use, and that its owner closes in the end. */
final class Resource implements Namespace.Deferred {
  interface Maker {
    Object make() throws Exception;
  }

  /**
   * @param closeMethod empty for none; null to close what is AutoCloseable
   * @param shared whether it outlives the apps that use it
   */
  record Terms(String type, boolean singleton, String closeMethod, boolean shared) {}

  private final Attributes attributes;
  private final Terms terms;
  private final Maker maker;
  private final List<Object> toClose = new ArrayList<>();
  private volatile Object singleton;
  private boolean making;
  private boolean closed;

  Resource(Attributes attributes, Terms terms, Maker maker) {
    this.attributes = attributes;
    this.terms = terms;
    this.maker = maker;
  }

  @Override
  public String className() {
    return terms.type;
  }

  @Override
  public Object get() throws NamingException {
    Object ready = singleton;
    return ready != null ? ready : make();
  }

  private synchronized Object make() throws NamingException {
    if (singleton != null) {
      return singleton;
    }
    if (closed || making) {
      throw new NamingException(
          attributes.subject + (closed ? " is closed: its owner has stopped" : " needs itself"));
    }
    making = true;
    try {
      return keep(attributes.scope.call(maker::make));
    } catch (Exception | LinkageError e) {
      throw failure(e instanceof InvocationTargetException ? e.getCause() : e);
    } finally {
      making = false;
    }
  }

  private Object keep(Object made) throws NamingException {
    if (made == null) {
      throw attributes.refusal("its factory made nothing. Check the type, " + terms.type);
    }
    Object given = made;
    if (made instanceof Pool pool) {
      warmUp(pool);
      // Spring closes a data source with the app, if it has a method for that.
      given = terms.shared ? new Connections(attributes.subject, Connections.from(pool)) : pool;
    }
    if (terms.singleton || made instanceof Pool) {
      toClose.add(made);
    }
    singleton = terms.singleton ? given : null;
    return given;
  }

  private void warmUp(Pool pool) {
    try {
      pool.warmUp();
    } catch (SQLException e) {
      String problem = attributes.secrets.describe(e).replace(attributes.subject + ": ", "");
      attributes.warn("it gives no connections for now: " + problem);
    }
  }

  private NamingException failure(Throwable cause) {
    boolean showsSecrets = attributes.secrets.showIn(cause);
    if (cause instanceof NamingException ours
        && String.valueOf(ours.getExplanation()).startsWith(attributes.subject)) {
      return ours;
    }
    NamingException failure =
        new NamingException(
            attributes.subject + " could not be made: " + attributes.secrets.describe(cause));
    failure.setRootCause(showsSecrets ? null : cause);
    return failure;
  }

  synchronized void close() {
    closed = true;
    singleton = null;
    for (Object made : toClose) {
      try {
        attributes.scope.call(() -> close(made));
      } catch (Exception | LinkageError e) {
        attributes.warn("it failed to close: " + attributes.secrets.describe(e));
      }
    }
    toClose.clear();
  }

  private Void close(Object made) throws Exception {
    if (made instanceof Pool pool) {
      pool.shutDown();
    } else if (terms.closeMethod == null && made instanceof AutoCloseable closeable) {
      closeable.close();
    } else if (terms.closeMethod != null && !terms.closeMethod.isEmpty()) {
      var method = made.getClass().getMethod(terms.closeMethod);
      method.trySetAccessible();
      method.invoke(made);
    }
    return null;
  }
}
