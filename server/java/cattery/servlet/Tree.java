package cattery.servlet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An object out of the tree in which the host describes an app. An absent value is null. */
record Tree(Map<?, ?> fields) {
  Tree tree(String key) {
    return fields.get(key) instanceof Map<?, ?> map ? new Tree(map) : null;
  }

  String text(String key) {
    return (String) fields.get(key);
  }

  Long number(String key) {
    return (Long) fields.get(key);
  }

  int integer(String key, int ifAbsent) {
    return number(key) == null ? ifAbsent : number(key).intValue();
  }

  boolean flag(String key, boolean ifAbsent) {
    return fields.get(key) instanceof Boolean flag ? flag : ifAbsent;
  }

  List<String> texts(String key) {
    return fields.get(key) instanceof List<?> list
        ? list.stream().map(String.class::cast).toList()
        : null;
  }

  List<Tree> trees(String key) {
    return ((List<?>) fields.get(key)).stream().map(item -> new Tree((Map<?, ?>) item)).toList();
  }

  Map<String, String> params(String key) {
    Map<String, String> params = new LinkedHashMap<>();
    tree(key).fields.forEach((name, value) -> params.put((String) name, (String) value));
    return params;
  }
}
