package org.apache.catalina.filters;

import cattery.catalina.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** How long a response may be cached: from its request, or from its last modification. */
record Lifetime(boolean fromModification, Period days, Duration time) {
  private static final String FORM =
      "write such as \"access plus 1 month 2 days\" or \"modification plus 5 hours\"";

  /** Of "access plus 2 hours", or of "A7200". Other text throws IllegalArgumentException. */
  static Lifetime parse(String text) {
    String spelt =
        text.toLowerCase(Locale.ROOT)
            .replaceFirst("^a(\\d+)$", "access $1 seconds")
            .replaceFirst("^m(\\d+)$", "modification $1 seconds");
    Deque<String> words = new ArrayDeque<>(List.of(spelt.split("\\s+")));
    String base = words.pop();
    if ("plus".equals(words.peek())) {
      words.pop();
    }
    if (!base.matches("access|now|modification") || words.size() % 2 != 0) {
      throw new IllegalArgumentException(FORM);
    }
    Period days = Period.ZERO;
    Duration time = Duration.ZERO;
    while (!words.isEmpty()) {
      int count = Values.number(words.pop());
      switch (words.pop().replaceFirst("s$", "")) {
        case "year" -> days = days.plusYears(count);
        case "month" -> days = days.plusMonths(count);
        case "week" -> days = days.plusDays(7L * count);
        case "day" -> days = days.plusDays(count);
        case "hour" -> time = time.plusHours(count);
        case "minute" -> time = time.plusMinutes(count);
        case "second" -> time = time.plusSeconds(count);
        default -> throw new IllegalArgumentException(FORM);
      }
    }
    return new Lifetime(base.equals("modification"), days, time);
  }

  Instant after(Instant start) {
    return start.atZone(ZoneOffset.UTC).plus(days).plus(time).toInstant();
  }
}
