package cattery.naming;

import cattery.loader.Namespace;
import javax.naming.NamingException;

/** An environment entry. One without a type is text, unless a declaration comes to give it one. */
final class Entry implements Namespace.Deferred {
  private final String subject;
  private final String text;
  private final ClassLoader loader;
  private volatile Class<?> type;

  Entry(String subject, String text, Class<?> type, ClassLoader loader) {
    this.subject = subject;
    this.text = text;
    this.type = type;
    this.loader = loader;
  }

  /** For an app that is given a shared entry, so that its declaration changes no other app's. */
  Entry copyFor(ClassLoader app) {
    return new Entry(subject, text, type, app);
  }

  void declareType(String declared) throws NamingException {
    if (type == null) {
      type = Values.load(subject + ": the type", declared, loader);
    }
  }

  @Override
  public Object get() throws NamingException {
    return type == null ? text : Values.convert(subject, text, type, loader);
  }

  @Override
  public String className() {
    return (type == null ? String.class : type).getName();
  }
}
