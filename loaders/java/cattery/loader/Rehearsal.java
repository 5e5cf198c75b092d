package cattery.loader;

import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs before a class archive is written. The JVM generates code for each shape of lambda that it
 * meets, and archives that code, and the JDK's own lambdas, only if they have been used.
 */
final class Rehearsal {
  private Rehearsal() {}

  // Called from C++.
  static void run() {
    capture("a", "b", "c", "d", "e", "f", 1, 2L, true).forEach(Supplier::get);
    List<String> words = List.of("a", "b");
    words.stream()
        .filter(
            Pattern.compile("(?i)[^\\s\\d,]|[a-z&&\\w]+.")
                .asPredicate()
                .negate()
                .or(words::contains))
        .sorted(
            Comparator.comparing(String::trim)
                .thenComparing(Comparator.comparingInt(String::length)))
        .collect(Collectors.toMap(Function.identity(), String::length))
        .forEach(new java.util.HashMap<String, Integer>()::put);
    words.stream().map(StringBuilder::new).collect(Collectors.groupingBy(StringBuilder::length));
    words.stream().collect(Collectors.toCollection(java.util.TreeSet::new));
    words.stream().collect(Collectors.collectingAndThen(Collectors.toSet(), List::copyOf));
    words.stream().collect(Collectors.joining());
    words.stream().collect(Collectors.joining(","));
    words.stream().mapToInt(String::length).sum();
    words.stream().distinct().findFirst().ifPresent(String::length);
    words.stream().anyMatch(String::isEmpty);
    words.stream().toArray(String[]::new);
    BiConsumer<List<String>, Object> call = List::contains;
    call.accept(words, "a");
    IntSupplier size = words::size;
    size.getAsInt();
  }

  private static List<Supplier<Object>> capture(
      String a, String b, String c, String d, String e, String f, int i, long l, boolean z) {
    return List.of(
        () -> a + b,
        () -> a + b + c,
        () -> a + b + c + d,
        () -> List.of(a, b, c, d, e),
        () -> List.of(a, b, c, d, e, f),
        () -> i,
        () -> l,
        () -> a + i,
        () -> i + a,
        () -> a + l,
        () -> a + z,
        () -> List.of(a, b, z),
        () -> List.of(a, z, b));
  }
}
