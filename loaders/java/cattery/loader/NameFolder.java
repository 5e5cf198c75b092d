package cattery.loader;

import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The bindings of one context. A subcontext is bound as another of these. */
final class NameFolder {
  final String path;
  final boolean writable;
  final ConcurrentMap<String, Object> entries = new ConcurrentSkipListMap<>();

  NameFolder(String path, boolean writable) {
    this.path = path;
    this.writable = writable;
  }

  /** Not yet bound. */
  NameFolder newFolder(String name) {
    return new NameFolder(pathOf(name), writable);
  }

  String pathOf(String name) {
    return path.isEmpty() || path.equals(Namespace.SCHEME) ? path + name : path + "/" + name;
  }
}
