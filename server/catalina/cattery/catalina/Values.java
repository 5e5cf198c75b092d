package cattery.catalina;

import jakarta.servlet.ServletException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;

/** Reads the values of init parameters. A bad one throws IllegalArgumentException. */
public final class Values {
  private Values() {}

  public static boolean flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("write true or false");
    }
    return Boolean.parseBoolean(text);
  }

  public static int number(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("write a whole number in place of \"" + text + '"');
    }
  }

  public static Charset charset(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the JDK has no such character encoding");
    }
  }

  /** The items between commas, without spaces around them or empty ones. Null has none. */
  public static List<String> list(String text) {
    return text == null
        ? List.of()
        : Arrays.stream(text.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList();
  }

  /** What fails the start of a servlet or filter whose parameter was found bad. */
  public static ServletException refusal(String name, String value, IllegalArgumentException why) {
    return new ServletException(
        "The init parameter " + name + " cannot be \"" + value + "\": " + why.getMessage());
  }
}
