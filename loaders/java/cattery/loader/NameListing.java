package cattery.loader;

import java.util.Iterator;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;

/** Goes through the names of a context, and describes each only when it is reached. */
record NameListing<T>(Iterator<String> names, Describer<T> describer)
    implements NamingEnumeration<T> {
  interface Describer<T> {
    T describe(String name) throws NamingException;
  }

  @Override
  public boolean hasMore() {
    return names.hasNext();
  }

  @Override
  public T next() throws NamingException {
    return describer.describe(names.next());
  }

  @Override
  public boolean hasMoreElements() {
    return hasMore();
  }

  @Override
  public T nextElement() {
    try {
      return next();
    } catch (NamingException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  @Override
  public void close() {}
}
