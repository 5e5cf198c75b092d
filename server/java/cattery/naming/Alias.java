package cattery.naming;

import cattery.loader.Namespace;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.LinkLoopException;
import javax.naming.NamingException;

/** A name that stands for another. */
final class Alias implements Namespace.Deferred {
  private final Environment environment;
  private final String name;
  private final String target;
  private final String type;
  private final Set<Thread> following = ConcurrentHashMap.newKeySet();

  Alias(Environment environment, String name, String target, String type) {
    this.environment = environment;
    this.name = name;
    this.target = target;
    this.type = type == null ? Object.class.getName() : type;
  }

  @Override
  public Object get() throws NamingException {
    if (!following.add(Thread.currentThread())) {
      throw new LinkLoopException(name + " looks up " + target + ", which leads back to it");
    }
    try {
      return environment.lookup(target);
    } finally {
      following.remove(Thread.currentThread());
    }
  }

  @Override
  public String className() {
    return type;
  }
}
