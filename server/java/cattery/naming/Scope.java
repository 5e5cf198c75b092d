package cattery.naming;

import java.security.AccessController;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;

/**
 * Runs code on behalf of a resource's owner, whoever asked for it. A thread that the code starts
 * then inherits nothing that pins the caller's app, and a class that it loads is the owner's.
 */
public record Scope(ClassLoader loader) {
  /** The code. */
  public interface Call<T, E extends Exception> {
    T call() throws E;
  }

  private static final boolean THREADS_INHERIT_THE_STACK = Runtime.version().feature() < 24;

  public <T, E extends Exception> T call(Call<T, E> call) throws E {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return THREADS_INHERIT_THE_STACK ? hidingCallers(call) : call.call();
    } finally {
      thread.setContextClassLoader(outer);
    }
  }

  @SuppressWarnings({"removal", "unchecked"})
  private static <T, E extends Exception> T hidingCallers(Call<T, E> call) throws E {
    try {
      return AccessController.doPrivileged((PrivilegedExceptionAction<T>) call::call);
    } catch (PrivilegedActionException e) {
      throw (E) e.getException();
    }
  }
}
