package cattery.servlet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Named objects that tell of their changes. Any thread may use them. */
final class Attributes {
  enum Change {
    ADDED,
    REPLACED,
    REMOVED;

    <T> T choose(T added, T replaced, T removed) {
      return this == ADDED ? added : this == REPLACED ? replaced : removed;
    }
  }

  /** {@code value} is the new one for an addition, and otherwise the old one. */
  interface Observer {
    void changed(Change change, String name, Object value);
  }

  private final Map<String, Object> values = new ConcurrentHashMap<>();
  private final Observer observer;

  Attributes(Observer observer) {
    this.observer = observer;
  }

  Object get(String name) {
    return values.get(name);
  }

  Enumeration<String> names() {
    return Collections.enumeration(new ArrayList<>(values.keySet()));
  }

  Map<String, Object> snapshot() {
    return new HashMap<>(values);
  }

  /** Null removes. */
  void set(String name, Object value) {
    report(name, swap(name, value), value);
  }

  /** Tells no one, and returns the old value. */
  Object swap(String name, Object value) {
    Objects.requireNonNull(name, "An attribute needs a name");
    return value == null ? values.remove(name) : values.put(name, value);
  }

  /** Swaps each, and returns what would undo that. */
  Map<String, Object> swapAll(Map<String, Object> changes) {
    Map<String, Object> undo = new HashMap<>();
    changes.forEach((name, value) -> undo.put(name, swap(name, value)));
    return undo;
  }

  void report(String name, Object old, Object value) {
    if (old != null) {
      observer.changed(value == null ? Change.REMOVED : Change.REPLACED, name, old);
    } else if (value != null) {
      observer.changed(Change.ADDED, name, value);
    }
  }
}
