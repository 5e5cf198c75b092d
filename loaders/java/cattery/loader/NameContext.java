package cattery.loader;

import java.util.Hashtable;
import java.util.List;
import java.util.Objects;
import javax.naming.Binding;
import javax.naming.CompositeName;
import javax.naming.Context;
import javax.naming.ContextNotEmptyException;
import javax.naming.InitialContext;
import javax.naming.InvalidNameException;
import javax.naming.LinkRef;
import javax.naming.Name;
import javax.naming.NameAlreadyBoundException;
import javax.naming.NameClassPair;
import javax.naming.NameNotFoundException;
import javax.naming.NameParser;
import javax.naming.NamingEnumeration;
import javax.naming.NamingException;
import javax.naming.NotContextException;
import javax.naming.OperationNotSupportedException;
import javax.naming.Reference;
import javax.naming.spi.NamingManager;

/** A view of one folder of a namespace. A name that starts with "java:" is found from any view. */
final class NameContext implements TextNames {
  private static final NameParser PARSER = CompositeName::new;
  private static final Object NULL = new Object();
  private static final int MOST_NAMES_SHOWN = 12;

  private final Namespace namespace;
  private final NameFolder folder;
  private final Hashtable<Object, Object> environment;

  /** A name's last component, in the folder that the others lead to. */
  private record Slot(NameFolder folder, String key) {
    Object bound() {
      return folder.entries.get(key);
    }

    String path() {
      return folder.pathOf(key);
    }
  }

  NameContext(Namespace namespace, NameFolder folder, Hashtable<?, ?> environment) {
    this.namespace = namespace;
    this.folder = folder;
    this.environment = environment == null ? new Hashtable<>() : new Hashtable<>(environment);
  }

  @Override
  public Object lookup(Name name) throws NamingException {
    Object found = lookupLink(name);
    return found instanceof LinkRef link
        ? new InitialContext(environment).lookup(link.getLinkName())
        : found;
  }

  @Override
  public Object lookupLink(Name name) throws NamingException {
    if (Namespace.below(name).isEmpty()) {
      return view(startOf(name));
    }
    Slot slot = slot(name);
    Object bound = existing(slot, name);
    if (bound instanceof NameFolder inner) {
      return view(inner);
    }
    if (bound instanceof Namespace.Deferred deferred) {
      return deferred.get();
    }
    if (bound instanceof Reference reference && !(bound instanceof LinkRef)) {
      return follow(reference, slot);
    }
    return bound == NULL ? null : bound;
  }

  private Object follow(Reference reference, Slot slot) throws NamingException {
    try {
      return NamingManager.getObjectInstance(
          reference, new CompositeName().add(slot.key), view(slot.folder), environment);
    } catch (NamingException e) {
      throw e;
    } catch (Exception e) {
      NamingException failure = new NamingException("The factory of " + slot.path() + " failed");
      failure.setRootCause(e);
      throw failure;
    }
  }

  @Override
  public void bind(Name name, Object value) throws NamingException {
    add(writableSlot(name), Objects.requireNonNullElse(value, NULL));
  }

  @Override
  public void rebind(Name name, Object value) throws NamingException {
    Slot slot = writableSlot(name);
    slot.folder.entries.put(slot.key, Objects.requireNonNullElse(value, NULL));
  }

  @Override
  public void unbind(Name name) throws NamingException {
    Slot slot = writableSlot(name);
    slot.folder.entries.remove(slot.key);
  }

  @Override
  public void rename(Name name, Name newName) throws NamingException {
    add(writableSlot(newName), existing(writableSlot(name), name));
    unbind(name);
  }

  @Override
  public Context createSubcontext(Name name) throws NamingException {
    Slot slot = writableSlot(name);
    NameFolder made = slot.folder.newFolder(slot.key);
    add(slot, made);
    return view(made);
  }

  @Override
  public void destroySubcontext(Name name) throws NamingException {
    Slot slot = writableSlot(name);
    if (slot.bound() != null && !folderIn(slot, name).entries.isEmpty()) {
      throw new ContextNotEmptyException(slot.path() + " still holds names");
    }
    unbind(name);
  }

  @Override
  public NamingEnumeration<NameClassPair> list(Name name) throws NamingException {
    NameFolder listed = folderAt(name);
    return listing(listed, key -> new NameClassPair(key, classNameOf(listed.entries.get(key))));
  }

  @Override
  public NamingEnumeration<Binding> listBindings(Name name) throws NamingException {
    NameFolder listed = folderAt(name);
    return listing(
        listed, key -> new Binding(key, view(listed).lookupLink(new CompositeName().add(key))));
  }

  private static <T> NameListing<T> listing(NameFolder listed, NameListing.Describer<T> describer) {
    return new NameListing<>(List.copyOf(listed.entries.keySet()).iterator(), describer);
  }

  private static String classNameOf(Object bound) {
    if (bound instanceof Namespace.Deferred deferred) {
      return deferred.className();
    }
    if (bound instanceof Reference reference) {
      return reference.getClassName();
    }
    if (bound == null || bound == NULL) {
      return null;
    }
    return (bound instanceof NameFolder ? Context.class : bound.getClass()).getName();
  }

  @Override
  public NameParser getNameParser(Name name) {
    return PARSER;
  }

  @Override
  public Name composeName(Name name, Name prefix) throws NamingException {
    return ((Name) prefix.clone()).addAll(name);
  }

  @Override
  public Object addToEnvironment(String property, Object value) {
    return environment.put(property, value);
  }

  @Override
  public Object removeFromEnvironment(String property) {
    return environment.remove(property);
  }

  @Override
  public Hashtable<?, ?> getEnvironment() {
    return new Hashtable<>(environment);
  }

  @Override
  public void close() {}

  @Override
  public String getNameInNamespace() {
    return folder.path;
  }

  @Override
  public String toString() {
    return "Context[" + folder.path + "]";
  }

  private NameContext view(NameFolder other) {
    return new NameContext(namespace, other, environment);
  }

  private NameFolder startOf(Name name) {
    return Namespace.isAbsolute(name) ? namespace.java() : folder;
  }

  private NameFolder folderAt(Name name) throws NamingException {
    return Namespace.below(name).isEmpty() ? startOf(name) : folderIn(slot(name), name);
  }

  private Slot slot(Name name) throws NamingException {
    Name parts = Namespace.below(name);
    if (parts.isEmpty()) {
      throw new InvalidNameException("The name is empty");
    }
    Slot slot = new Slot(startOf(name), parts.get(0));
    for (int i = 1; i < parts.size(); i++) {
      slot = new Slot(folderIn(slot, name), parts.get(i));
    }
    return slot;
  }

  private Slot writableSlot(Name name) throws NamingException {
    if (!startOf(name).writable) {
      throw new OperationNotSupportedException(
          "Cannot change " + name + ": the names under java: are read-only. Bind a plain name");
    }
    return slot(name);
  }

  private NameFolder folderIn(Slot slot, Name wanted) throws NamingException {
    if (existing(slot, wanted) instanceof NameFolder inner) {
      return inner;
    }
    throw new NotContextException(slot.path() + " is a value, and holds no names");
  }

  private Object existing(Slot slot, Name wanted) throws NamingException {
    Object bound = slot.bound();
    if (bound != null) {
      return bound;
    }
    String problem = "Name [" + wanted + "] is not bound.";
    if (slot.folder.path.isEmpty()) {
      throw new NameNotFoundException(problem + " An app's entries are under java:comp/env/.");
    }
    List<String> names = slot.folder.entries.keySet().stream().limit(MOST_NAMES_SHOWN + 1).toList();
    String held =
        names.isEmpty()
            ? " is empty."
            : names.size() > MOST_NAMES_SHOWN
                ? " lacks " + slot.key + "."
                : " holds only " + String.join(", ", names) + ".";
    throw new NameNotFoundException(
        problem + " " + slot.folder.path + held + namespace.aboutMisses());
  }

  private static void add(Slot slot, Object value) throws NamingException {
    if (slot.folder.entries.putIfAbsent(slot.key, value) != null) {
      throw new NameAlreadyBoundException(slot.path() + " is bound already");
    }
  }
}
