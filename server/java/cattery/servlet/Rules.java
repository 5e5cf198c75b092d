package cattery.servlet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The constraints of one URL pattern, combined for each method as section 13.8.1 says. */
final class Rules {
  /**
   * What a request needs.
   *
   * @param excluded no one may make it
   * @param anonymous it needs no login
   * @param anyUser a login is enough, without one of the roles
   */
  record Rule(
      boolean excluded, boolean anonymous, boolean anyUser, Set<String> roles, boolean secure) {
    static final Rule FREE = new Rule(false, true, false, Set.of(), false);
    static final Rule EXCLUDED = new Rule(true, false, false, Set.of(), false);

    Rule combine(Rule other) {
      Set<String> both = new HashSet<>(roles);
      both.addAll(other.roles);
      return new Rule(
          excluded || other.excluded,
          anonymous || other.anonymous,
          anyUser || other.anyUser,
          both,
          secure && other.secure);
    }

    boolean isFree() {
      return anonymous && !excluded && !secure;
    }

    boolean admits(User user) {
      return anonymous || anyUser || user.roles().stream().anyMatch(roles::contains);
    }
  }

  /** With no {@code methods} it covers all but the {@code omissions}. */
  record Constraint(Rule rule, Collection<String> methods, Collection<String> omissions) {
    boolean covers(String method) {
      return methods.isEmpty() ? !omissions.contains(method) : methods.contains(method);
    }
  }

  /** Stands for each method that no constraint names. */
  private static final String OTHERS = "";

  private final Map<String, Rule> byMethod = new HashMap<>();
  private final Set<String> uncovered = new TreeSet<>();

  Rules(List<Constraint> constraints, boolean denyUncovered) {
    List<String> methods = new ArrayList<>(List.of(OTHERS));
    for (Constraint constraint : constraints) {
      methods.addAll(constraint.methods);
      methods.addAll(constraint.omissions);
    }
    for (String method : methods) {
      Rule rule =
          constraints.stream()
              .filter(constraint -> constraint.covers(method))
              .map(Constraint::rule)
              .reduce(Rule::combine)
              .orElse(null);
      if (rule == null) {
        uncovered.add(method);
        rule = denyUncovered ? Rule.EXCLUDED : Rule.FREE;
      }
      byMethod.put(method, rule);
    }
  }

  Rule forMethod(String method) {
    return byMethod.getOrDefault(method, byMethod.get(OTHERS));
  }

  Collection<Rule> all() {
    return byMethod.values();
  }

  /** In words; null if every method is covered. */
  String uncovered() {
    if (!uncovered.contains(OTHERS)) {
      return uncovered.isEmpty() ? null : String.join(", ", uncovered);
    }
    Set<String> covered = new TreeSet<>(byMethod.keySet());
    covered.removeAll(uncovered);
    return "every method but " + String.join(", ", covered);
  }
}
