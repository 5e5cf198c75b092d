package cattery.servlet;

import jakarta.servlet.SessionTrackingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An app's plain settings: from its descriptors, and changed by its own code while it starts. */
final class Settings {
  private final Tree model;
  private final Limits limits;
  private final String serverInfo;
  private final String defaultEncoding;
  private final Map<String, String> initParameters;
  private final Map<String, String> localeEncodings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> cookieDefaults = new TreeMap<>();
  private final SessionCookie sessionCookie;
  private Set<SessionTrackingMode> trackingModes;
  private int sessionMinutes;
  private String requestEncoding;
  private String responseEncoding;

  Settings(Application app, Tree plan) {
    model = plan.tree("model");
    limits = new Limits(plan.tree("limits"));
    serverInfo = plan.text("server_info");
    defaultEncoding = plan.text("default_encoding");
    initParameters = model.params("context_params");
    model
        .params("locale_encodings")
        .forEach((locale, encoding) -> localeEncodings.put(locale.replace('-', '_'), encoding));
    setRequestEncoding(model.text("request_encoding"));
    setResponseEncoding(model.text("response_encoding"));

    Tree context = model.tree("context");
    if (context.text("same_site_cookies") != null) {
      cookieDefaults.put("SameSite", context.text("same_site_cookies"));
    }
    if (context.flag("partitioned_cookies", false)) {
      cookieDefaults.put("Partitioned", "");
    }

    Tree session = model.tree("session");
    sessionCookie = new SessionCookie(app, session.tree("cookie"), context);
    trackingModes = defaultTrackingModes();
    sessionMinutes = session.integer("timeout_minutes", 30);
    List<String> modes = session.texts("tracking_modes");
    if (!modes.isEmpty()) {
      setTrackingModes(
          modes.stream().map(SessionTrackingMode::valueOf).collect(Collectors.toSet()));
    }
  }

  Limits limits() {
    return limits;
  }

  String displayName() {
    return model.text("display_name");
  }

  int majorVersion() {
    return model.number("major_version").intValue();
  }

  int minorVersion() {
    return model.number("minor_version").intValue();
  }

  boolean distributable() {
    return model.flag("distributable", false);
  }

  /** Whether the app may reach other apps. */
  boolean crossContext() {
    return model.tree("context").flag("cross_context", false);
  }

  /** Whether a request for a static file keeps its session alive, too. */
  boolean alwaysAccessSession() {
    return model.tree("context").flag("always_access_session", false);
  }

  boolean relativeRedirects() {
    return model.tree("context").flag("use_relative_redirects", true);
  }

  /** Whether servlets without a multipart configuration take uploads too. */
  boolean casualUploads() {
    return model.tree("context").flag("allow_casual_multipart_parsing", false);
  }

  /** The attributes of each cookie that does not set them itself. */
  Map<String, String> cookieDefaults() {
    return cookieDefaults;
  }

  String serverInfo() {
    return serverInfo;
  }

  Map<String, String> initParameters() {
    return initParameters;
  }

  /** Null if the app maps neither the locale nor its language. */
  String encodingFor(Locale locale) {
    String language = locale.getLanguage();
    return localeEncodings.getOrDefault(
        language + "_" + locale.getCountry(), localeEncodings.get(language));
  }

  /** Null if nothing names one. */
  String requestEncoding() {
    return requestEncoding;
  }

  void setRequestEncoding(String encoding) {
    requestEncoding = checked(encoding);
  }

  String responseEncoding() {
    return responseEncoding != null ? responseEncoding : StandardCharsets.ISO_8859_1.name();
  }

  /** Null if nothing names one. */
  String namedResponseEncoding() {
    return responseEncoding;
  }

  void setResponseEncoding(String encoding) {
    responseEncoding = checked(encoding);
  }

  SessionCookie sessionCookie() {
    return sessionCookie;
  }

  int sessionMinutes() {
    return sessionMinutes;
  }

  void setSessionMinutes(int minutes) {
    sessionMinutes = minutes;
  }

  Set<SessionTrackingMode> trackingModes() {
    return trackingModes;
  }

  Set<SessionTrackingMode> defaultTrackingModes() {
    return model.tree("context").flag("cookies", true)
        ? EnumSet.of(SessionTrackingMode.COOKIE, SessionTrackingMode.URL)
        : EnumSet.of(SessionTrackingMode.URL);
  }

  void setTrackingModes(Set<SessionTrackingMode> modes) {
    if (modes.contains(SessionTrackingMode.SSL) && modes.size() > 1) {
      throw new IllegalArgumentException("Sessions tracked by SSL can be tracked in no other way");
    }
    if (modes.contains(SessionTrackingMode.COOKIE)
        && !defaultTrackingModes().contains(SessionTrackingMode.COOKIE)) {
      throw new IllegalArgumentException(
          "Sessions cannot be tracked by COOKIE, since context.xml has cookies=\"false\"");
    }
    trackingModes = Set.copyOf(modes);
  }

  private String checked(String named) {
    String encoding = named != null ? named : defaultEncoding;
    if (encoding != null && !Charset.isSupported(encoding)) {
      throw new IllegalArgumentException("The JDK has no character encoding named " + encoding);
    }
    return encoding;
  }
}
