package cattery.loader;

import javax.naming.Binding;
import javax.naming.CompositeName;
import javax.naming.Context;
import javax.naming.NameClassPair;
import javax.naming.NameParser;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;

/** The half of a context that takes names as text, which are composite names. */
interface TextNames extends Context {
  @Override
  default Object lookup(String name) throws NamingException {
    return lookup(new CompositeName(name));
  }

  @Override
  default Object lookupLink(String name) throws NamingException {
    return lookupLink(new CompositeName(name));
  }

  @Override
  default void bind(String name, Object value) throws NamingException {
    bind(new CompositeName(name), value);
  }

  @Override
  default void rebind(String name, Object value) throws NamingException {
    rebind(new CompositeName(name), value);
  }

  @Override
  default void unbind(String name) throws NamingException {
    unbind(new CompositeName(name));
  }

  @Override
  default void rename(String name, String newName) throws NamingException {
    rename(new CompositeName(name), new CompositeName(newName));
  }

  @Override
  default NamingEnumeration<NameClassPair> list(String name) throws NamingException {
    return list(new CompositeName(name));
  }

  @Override
  default NamingEnumeration<Binding> listBindings(String name) throws NamingException {
    return listBindings(new CompositeName(name));
  }

  @Override
  default Context createSubcontext(String name) throws NamingException {
    return createSubcontext(new CompositeName(name));
  }

  @Override
  default void destroySubcontext(String name) throws NamingException {
    destroySubcontext(new CompositeName(name));
  }

  @Override
  default NameParser getNameParser(String name) throws NamingException {
    return getNameParser(new CompositeName(name));
  }

  @Override
  default String composeName(String name, String prefix) throws NamingException {
    return composeName(new CompositeName(name), new CompositeName(prefix)).toString();
  }
}
