package cattery.servlet;

import jakarta.servlet.SessionTrackingMode;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An app's plain settings: from its descriptors, and changed by its own code while it starts. */
final class Settings {
  static final Set<SessionTrackingMode> DEFAULT_TRACKING =
      Set.of(SessionTrackingMode.COOKIE, SessionTrackingMode.URL);

  private final Tree model;
  private final String serverInfo;
  private final Map<String, String> initParameters;
  private final Map<String, String> localeEncodings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final SessionCookie sessionCookie;
  private Set<SessionTrackingMode> trackingModes = DEFAULT_TRACKING;
  private int sessionMinutes;
  private String requestEncoding;
  private String responseEncoding;

  Settings(Application app, Tree model, String serverInfo) {
    this.model = model;
    this.serverInfo = serverInfo;
    initParameters = model.params("context_params");
    model
        .params("locale_encodings")
        .forEach((locale, encoding) -> localeEncodings.put(locale.replace('-', '_'), encoding));
    setRequestEncoding(model.text("request_encoding"));
    setResponseEncoding(model.text("response_encoding"));

    Tree session = model.tree("session");
    sessionCookie = new SessionCookie(app, session.tree("cookie"));
    sessionMinutes = session.integer("timeout_minutes", 30);
    List<String> modes = session.texts("tracking_modes");
    if (!modes.isEmpty()) {
      setTrackingModes(
          modes.stream().map(SessionTrackingMode::valueOf).collect(Collectors.toSet()));
    }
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

  String requestEncoding() {
    return requestEncoding;
  }

  void setRequestEncoding(String encoding) {
    requestEncoding = checked(encoding);
  }

  String responseEncoding() {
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

  void setTrackingModes(Set<SessionTrackingMode> modes) {
    if (!DEFAULT_TRACKING.containsAll(modes)) {
      throw new IllegalArgumentException("Sessions can be tracked by COOKIE and URL, not by SSL");
    }
    trackingModes = Set.copyOf(modes);
  }

  private static String checked(String encoding) {
    if (encoding != null && !Charset.isSupported(encoding)) {
      throw new IllegalArgumentException("The JDK has no character encoding named " + encoding);
    }
    return encoding != null ? encoding : "UTF-8";
  }
}
