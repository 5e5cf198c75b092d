package cattery.servlet;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;

/** The date formats of RFC 9110, section 5.6.7. */
final class HttpDates {
  private static final DateTimeFormatter PREFERRED = pattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'");
  private static final List<DateTimeFormatter> ACCEPTED =
      List.of(
          DateTimeFormatter.RFC_1123_DATE_TIME,
          new DateTimeFormatterBuilder()
              .appendPattern("EEEE, dd-MMM-")
              .appendValueReduced(ChronoField.YEAR, 2, 2, 1970)
              .appendPattern(" HH:mm:ss 'GMT'")
              .toFormatter(Locale.US)
              .withZone(ZoneOffset.UTC),
          pattern("EEE MMM ppd HH:mm:ss yyyy"));

  private HttpDates() {}

  static String format(long millis) {
    return PREFERRED.format(Instant.ofEpochMilli(millis));
  }

  static long parse(String text) {
    for (DateTimeFormatter format : ACCEPTED) {
      try {
        return format.parse(text, Instant::from).toEpochMilli();
      } catch (DateTimeParseException e) {
        // The next format may fit.
      }
    }
    throw new IllegalArgumentException("\"" + text + "\" is not an HTTP date");
  }

  private static DateTimeFormatter pattern(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
  }
}
