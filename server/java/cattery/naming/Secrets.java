package cattery.naming;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps a resource's passwords out of failures, since drivers quote what they were given. */
final class Secrets {
  private static final String WORDS = "pass|pwd|secret|token|credential";
  private static final Pattern NAME = Pattern.compile("(?i)" + WORDS);
  private static final List<Pattern> IN_A_VALUE =
      List.of(
          Pattern.compile("(?i)(?:" + WORDS + ")\\w*=([^;&]+)"),
          Pattern.compile("//[^/:@]*:([^@]+)@"),
          Pattern.compile(":\\w+/([^/@]+)@"));

  private final List<String> secrets = new ArrayList<>();

  Secrets(Map<String, String> attributes) {
    attributes.forEach(
        (name, value) -> {
          if (NAME.matcher(name).find() && !value.isBlank()) {
            secrets.add(value);
          }
          for (Pattern pattern : IN_A_VALUE) {
            for (Matcher found = pattern.matcher(value); found.find(); ) {
              secrets.add(found.group(1));
            }
          }
        });
    secrets.sort(Comparator.comparingInt(String::length).reversed());
  }

  /** The failure and its causes, on one line. */
  String describe(Throwable failure) {
    String text = textOf(failure);
    for (String secret : secrets) {
      text = text.replace(secret, "***");
    }
    return text;
  }

  boolean showIn(Throwable failure) {
    return secrets.stream().anyMatch(textOf(failure)::contains);
  }

  SQLException hideIn(SQLException failure) {
    return showIn(failure)
        ? new SQLException(describe(failure), failure.getSQLState(), failure.getErrorCode())
        : failure;
  }

  private static String textOf(Throwable failure) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = failure; t != null && seen.add(t); t = t.getCause()) {
      chain.add(t);
    }
    return chain.stream().map(Throwable::toString).collect(Collectors.joining(", caused by "));
  }
}
