package sample;

import com.google.common.base.Joiner;
import com.google.common.html.HtmlEscapers;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Shows which Guava this app got, and from where. */
@WebServlet("")
public class GuavaServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Guava %1$s</title>
      <link rel="stylesheet" href="style.css">
      <h1>Guava %1$s</h1>
      <dl>
        <dt>Class<dd>%2$s
        <dt>Jar<dd>%3$s
        <dt>Loader<dd>%4$s
        <dt>Process<dd id="process">%5$d</dd>
      </dl>
      <p>The other sample runs in the same process, with another class of the same name.
      """;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Class<?> guava = Joiner.class;
    response.setContentType("text/html;charset=UTF-8");
    response
        .getWriter()
        .print(
            PAGE.formatted(
                escape(version()),
                guava.getName(),
                escape(guava.getProtectionDomain().getCodeSource().getLocation()),
                escape(guava.getClassLoader()),
                ProcessHandle.current().pid()));
  }

  private static String version() throws IOException {
    String name = "/META-INF/maven/com.google.guava/guava/pom.properties";
    try (InputStream stream = Joiner.class.getResourceAsStream(name)) {
      Properties properties = new Properties();
      properties.load(stream);
      return properties.getProperty("version");
    }
  }

  private static String escape(Object text) {
    return HtmlEscapers.htmlEscaper().escape(text.toString());
  }
}
