package cattery.catalina;

import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The init parameters of a default servlet.
 *
 * @param listing null unless folders are listed
 * @param codings of the compressed copies that may lie beside a file, the server's favourite first
 * @param redirect the status that sends a client to a folder's path with its slash
 * @param encoding of a file that goes out through a writer
 * @param keepMark whether such a file keeps its byte order mark
 */
public record FileOptions(
    Listing listing,
    List<Coding> codings,
    int redirect,
    boolean postAsGet,
    Charset encoding,
    boolean keepMark) {

  /** Those that are read here, then those that tune Tomcat's insides or the PUT that we refuse. */
  private static final Set<String> UNDERSTOOD =
      Set.of(
          "allowPostAsGet",
          "directoryRedirectStatusCode",
          "fileEncoding",
          "gzip",
          "listings",
          "precompressed",
          "readmeFile",
          "readonly",
          "showServerInfo",
          "sortDirectoriesFirst",
          "sortListings",
          "useBomIfPresent",
          "allowPartialPut",
          "debug",
          "input",
          "output",
          "sendfileSize");

  /** A content coding, and how the name of a file's copy in it ends. */
  public record Coding(String name, String suffix) {
    private static final Pattern WISH =
        Pattern.compile("([^;\\s]+)(?:\\s*;\\s*q=(\\d(?:\\.\\d*)?))?");

    /** The one that a client's Accept-Encoding fields prefer, or null. */
    public static Coding best(List<Coding> stored, List<String> fields) {
      Map<String, Double> weights = new HashMap<>();
      for (String item : Values.list(String.join(",", fields))) {
        Matcher wish = WISH.matcher(item.toLowerCase(Locale.ROOT));
        if (wish.matches()) {
          weights.put(wish.group(1), wish.group(2) == null ? 1 : Double.parseDouble(wish.group(2)));
        }
      }
      Coding best = null;
      double most = 0;
      for (Coding coding : stored) {
        double weight = weights.getOrDefault(coding.name, weights.getOrDefault("*", 0.0));
        if (weight > most && weight >= weights.getOrDefault("identity", 0.0)) {
          best = coding;
          most = weight;
        }
      }
      return best;
    }
  }

  public static FileOptions read(ServletConfig config) throws ServletException {
    get(config, "readonly", "true", FileOptions::requireReadOnly);
    Listing listing =
        new Listing(
            config.getInitParameter("readmeFile"),
            get(config, "sortDirectoriesFirst", "false", Values::flag),
            get(config, "showServerInfo", "true", Values::flag));
    String gzip = get(config, "gzip", "false", Values::flag) ? "gzip=.gz" : "false";
    return new FileOptions(
        get(config, "listings", "false", Values::flag) ? listing : null,
        get(config, "precompressed", gzip, FileOptions::codings),
        get(config, "directoryRedirectStatusCode", "302", FileOptions::redirectStatus),
        get(config, "allowPostAsGet", "true", Values::flag),
        get(config, "fileEncoding", StandardCharsets.UTF_8.name(), Values::charset),
        get(config, "useBomIfPresent", "true", "pass-through"::equalsIgnoreCase));
  }

  /** A sentence for each parameter that has no effect. Throws if one is bad. */
  public static List<String> warnings(ServletConfig config) throws ServletException {
    read(config);
    List<String> warnings = new ArrayList<>();
    for (String name : Collections.list(config.getInitParameterNames())) {
      if (!UNDERSTOOD.contains(name)) {
        warnings.add(
            "Servlet " + config.getServletName() + " ignores its init parameter " + name + ".");
      }
    }
    return warnings;
  }

  /** Whether a client's own request is answered as it is without any parameter. */
  public boolean isPlain() {
    return listing == null && codings.isEmpty() && redirect == 302 && postAsGet;
  }

  private static <T> T get(
      ServletConfig config, String name, String usual, Function<String, T> reader)
      throws ServletException {
    String given = config.getInitParameter(name);
    try {
      return reader.apply(given == null ? usual : given.strip());
    } catch (IllegalArgumentException e) {
      throw Values.refusal(name + " of the servlet " + config.getServletName(), given, e);
    }
  }

  private static boolean requireReadOnly(String text) {
    if (!Values.flag(text)) {
      throw new IllegalArgumentException(
          "Cattery's default servlet never writes, since a redeploy would lose the files. Remove"
              + " the parameter, and take PUT and DELETE in a servlet of the app's");
    }
    return true;
  }

  private static List<Coding> codings(String text) {
    String pairs = text.contains("=") ? text : Values.flag(text) ? "br=.br,gzip=.gz" : "";
    List<Coding> codings = new ArrayList<>();
    for (String pair : Values.list(pairs)) {
      String[] halves = pair.split("\\s*=\\s*");
      if (halves.length != 2) {
        throw new IllegalArgumentException("write pairs such as br=.br,gzip=.gz");
      }
      codings.add(new Coding(halves[0].toLowerCase(Locale.ROOT), halves[1]));
    }
    return codings;
  }

  private static int redirectStatus(String text) {
    int status = Values.number(text);
    if (status / 100 != 3) {
      throw new IllegalArgumentException("write the status of a redirect, such as 301");
    }
    return status;
  }
}
