package cattery.servlet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns session attributes into bytes and back. Each has a stream of its own, so that it can fail
 * or be merged alone. Those that share objects also get one together, a bundle.
 */
final class SessionCodec {
  static final byte[] NOTHING = {};

  /** A request may be changing the attribute while it is written. */
  private static final int MOST_ATTEMPTS = 20;

  private static final Set<Class<?>> WITHOUT_IDENTITY =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);

  /** {@code parts} are the objects that went into the bytes. */
  record Copy(Object value, byte[] bytes, List<Object> parts) {}

  private static final class Output extends ObjectOutputStream {
    private final List<Object> parts = new ArrayList<>();

    Output(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object part) {
      if (!(part instanceof Enum<?>) && !WITHOUT_IDENTITY.contains(part.getClass())) {
        parts.add(part);
      }
      return part;
    }
  }

  private final class Input extends ObjectInputStream {
    Input(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      if (type.getName().startsWith(SessionCodec.class.getPackageName() + ".")) {
        return Class.forName(type.getName()); // A login, which the app's loader cannot see.
      }
      try {
        return Class.forName(type.getName(), false, loader);
      } catch (ClassNotFoundException e) {
        if (type.getName().contains(".")) {
          throw e;
        }
        return super.resolveClass(type); // It knows the primitive types.
      }
    }

    @Override
    @SuppressWarnings("deprecation") // A stream needs the class, and nothing else gives just that.
    protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
      ClassLoader home = loader;
      Class<?>[] interfaces = new Class<?>[names.length];
      for (int i = 0; i < names.length; i++) {
        interfaces[i] = Class.forName(names[i], false, loader);
        if (!Modifier.isPublic(interfaces[i].getModifiers())) {
          home = interfaces[i].getClassLoader();
        }
      }
      return Proxy.getProxyClass(home, interfaces);
    }
  }

  private final long seat;
  private final ClassLoader loader;

  SessionCodec(long seat, ClassLoader loader) {
    this.seat = seat;
    this.loader = loader;
  }

  /** Leaves out those that cannot be written, and names them in the log if {@code report}. */
  Map<String, Copy> write(Map<String, Object> attributes, boolean report) {
    Map<String, Copy> copies = new HashMap<>();
    attributes.forEach(
        (name, value) -> {
          try {
            copies.put(name, copy(value));
          } catch (Throwable failure) {
            if (report) {
              Ledger.report(seat, name, true, Failures.summary(failure));
            }
          }
        });
    return copies;
  }

  /** Null if it cannot be read. */
  Object read(String name, byte[] bytes) {
    try {
      return new Input(bytes).readObject();
    } catch (Throwable failure) {
      Ledger.report(seat, name, false, Failures.summary(failure));
      return null;
    }
  }

  /** The names, in groups such that no two groups share an object. */
  static Set<Set<String>> groups(Map<String, Copy> copies) {
    Map<Object, String> owners = new IdentityHashMap<>();
    Map<String, Set<String>> groups = new HashMap<>();
    copies.forEach(
        (name, copy) -> {
          Set<String> group = new HashSet<>(Set.of(name));
          for (Object part : copy.parts) {
            String owner = owners.putIfAbsent(part, name);
            if (owner != null && !group.contains(owner)) {
              group.addAll(groups.get(owner));
            }
          }
          group.forEach(member -> groups.put(member, group));
        });
    return new HashSet<>(groups.values());
  }

  /** Empty if there is no need for one, or if it fails, which only costs the sharing. */
  static byte[] writeBundle(Set<String> group, Map<String, Copy> copies) {
    if (group.size() < 2) {
      return NOTHING;
    }
    Map<String, Object> values = new HashMap<>();
    group.forEach(name -> values.put(name, copies.get(name).value));
    try {
      return copy(values).bytes;
    } catch (Throwable failure) {
      return NOTHING;
    }
  }

  /** Empty if it fails. Reading each attribute alone then shows which one is at fault. */
  Map<?, ?> readBundle(byte[] bytes) {
    try {
      return bytes.length == 0 ? Collections.emptyMap() : (Map<?, ?>) new Input(bytes).readObject();
    } catch (Throwable failure) {
      return Collections.emptyMap();
    }
  }

  private static Copy copy(Object value) throws IOException {
    for (int attempt = 1; ; attempt++) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (Output out = new Output(bytes)) {
        out.writeObject(value);
        out.flush();
        return new Copy(value, bytes.toByteArray(), out.parts);
      } catch (ConcurrentModificationException e) {
        if (attempt == MOST_ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
