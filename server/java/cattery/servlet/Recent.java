package cattery.servlet;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that clients cannot grow without end: it forgets what was used longest ago. */
final class Recent<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  Recent(int capacity) {
    this.capacity = capacity;
  }

  synchronized V get(K key) {
    return entries.get(key);
  }

  /** Returns the value that it forgot to make room; null if there was room. */
  synchronized V put(K key, V value) {
    entries.put(key, value);
    return entries.size() > capacity ? entries.remove(entries.keySet().iterator().next()) : null;
  }

  synchronized void remove(K key) {
    entries.remove(key);
  }
}
