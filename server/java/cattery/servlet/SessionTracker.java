package cattery.servlet;

import jakarta.servlet.SessionTrackingMode;
import jakarta.servlet.http.Cookie;
import java.net.URI;
import java.util.Objects;
import java.util.regex.Pattern;

/** Ties one request to its session: the id that it brought, and the id that it takes back. */
final class SessionTracker {
  /** URLs in which a browser may find another host than java.net.URI does. */
  private static final Pattern AMBIGUOUS = Pattern.compile("^ |^///|[\\\\\\p{Cntrl}]");

  private static final String SECURE_BY_FILTER =
      "org.apache.catalina.filters.RemoteIpFilter.secure";
  private static final String TLS_SESSION = "jakarta.servlet.request.ssl_session_id";

  private final Cycle cycle;
  private final Application app;
  private final SessionCookie config;
  private final Holds holds = new Holds();
  private String requestedId;
  private SessionTrackingMode source;
  private Session session;
  private boolean cookieSent;

  /** The store could not be asked for the session. Only what asks for that fails by it. */
  private boolean unreachable;

  SessionTracker(Cycle cycle) {
    this.cycle = cycle;
    app = cycle.app();
    config = app.settings().sessionCookie();
    if (tracks(SessionTrackingMode.COOKIE)) {
      readCookies();
    }
    if (requestedId == null && tracks(SessionTrackingMode.URL)) {
      readUrl();
    }
    if (tracks(SessionTrackingMode.SSL)
        && cycle.request().getAttribute(TLS_SESSION) instanceof String id
        && !id.isEmpty()) {
      offer(id, SessionTrackingMode.SSL);
    }
  }

  /** A browser also sends the cookies of apps at shorter paths, so the one that is ours counts. */
  private void readCookies() {
    Request request = cycle.request();
    Cookie[] cookies = request.getHeader("Cookie") == null ? null : request.getCookies();
    for (int i = 0; cookies != null && i < cookies.length && session == null; i++) {
      if (cookies[i].getName().equals(config.cookieName())) {
        offer(cookies[i].getValue(), SessionTrackingMode.COOKIE);
      }
    }
  }

  private void readUrl() {
    String uri = cycle.request().head().uri();
    int marker = uri.indexOf(';') < 0 ? -1 : uri.indexOf(config.urlMarker());
    if (marker >= 0) {
      String rest = uri.substring(marker + config.urlMarker().length());
      offer(rest.split("[;/]", 2)[0], SessionTrackingMode.URL);
    }
  }

  private void offer(String id, SessionTrackingMode from) {
    try {
      session = app.sessions().acquire(id);
    } catch (StoreDown down) {
      unreachable = true;
    }
    holds.add(session);
    if (requestedId == null || session != null) {
      requestedId = id;
      source = from;
    }
  }

  String requestedId() {
    return requestedId;
  }

  /** Where the requested id came from; null if there is none. */
  SessionTrackingMode source() {
    return source;
  }

  boolean isRequestedIdValid() {
    Session current = session(false);
    return current != null && current.getId().equals(requestedId);
  }

  Session session(boolean create) {
    Session created;
    synchronized (this) {
      cycle.requireLive(); // Nothing would release a session that began after the request's end.
      if (session != null && !session.isValid()) {
        release();
      }
      if (session == null && unreachable) {
        throw new StoreDown();
      }
      if (session != null || !create) {
        return session;
      }
      requireRoomForCookie("create a session");
      created = app.sessions().create(idForNew());
      session = created;
      holds.add(created);
      sendCookie();
    }
    created.announce();
    return created;
  }

  private String idForNew() {
    // Apps whose cookies have the same path overwrite each other's, unless they agree on the id.
    boolean agreed =
        source == SessionTrackingMode.COOKIE
            && config.isShared()
            && Neighbours.anyHasSession(requestedId);
    return agreed || source == SessionTrackingMode.SSL
        ? requestedId
        : app.sessions().store().newId();
  }

  String changeId() {
    Session current = session(false);
    if (current == null) {
      throw new IllegalStateException("The request has no session whose id could change");
    }
    if (source == SessionTrackingMode.SSL) {
      return current.getId(); // No one can plant this id, and no other would be found again.
    }
    requireRoomForCookie("change a session's id");
    String old = current.changeId(app.sessions().store().newId());
    if (old.equals(requestedId)) {
      requestedId = current.getId();
    }
    sendCookie();
    cycle.request().visits().follow(old, current.getId());
    current.announceChangeFrom(old);
    return current.getId();
  }

  /** After the response was reset, since the client would otherwise lose its new session. */
  void resendCookie() {
    if (cookieSent && session(false) != null) {
      sendCookie();
    }
  }

  Holds holds() {
    return holds;
  }

  synchronized void release() {
    if (session != null) {
      session.release();
      session = null;
    }
  }

  /** Adds the session's id, if the client may need it and the URL leads back to this app. */
  String encode(String url) {
    Session current = source == SessionTrackingMode.COOKIE ? null : session(false);
    if (url == null
        || current == null
        || !tracks(SessionTrackingMode.URL)
        || url.startsWith("#")
        || AMBIGUOUS.matcher(url).find()
        || url.contains(config.urlMarker())) {
      return url;
    }
    String here = cycle.request().getRequestURL().toString();
    URI base = Urls.resolve(here, "");
    URI target = Urls.resolve(here, url);
    if (base == null
        || target == null
        || !sameOrigin(base, target)
        || !app.owns(target.getRawPath())) {
      return url;
    }
    int end = Urls.pathEnd(url);
    String path = url.substring(0, end);
    if (end == 0) {
      path = "." + here.substring(here.lastIndexOf('/')).split(";", 2)[0];
    } else if (target.getRawPath().isEmpty()
        || path.endsWith(".") && target.getPath().endsWith("/")) {
      path += "/";
    }
    return path + config.urlMarker() + current.getId() + url.substring(end);
  }

  private static boolean sameOrigin(URI a, URI b) {
    return a.getScheme().equalsIgnoreCase(b.getScheme())
        && authority(a).equalsIgnoreCase(authority(b));
  }

  private static String authority(URI uri) {
    String text = Objects.requireNonNullElse(uri.getRawAuthority(), "");
    int usual = Urls.usualPort("https".equalsIgnoreCase(uri.getScheme()));
    return uri.getPort() == usual ? text.substring(0, text.lastIndexOf(':')) : text;
  }

  private void requireRoomForCookie(String action) {
    if (tracks(SessionTrackingMode.COOKIE) && cycle.response().body().headSent()) {
      throw new IllegalStateException("Cannot " + action + " after the response is committed");
    }
  }

  private void sendCookie() {
    if (tracks(SessionTrackingMode.COOKIE)) {
      cycle.response().setSessionCookie(config.create(session.getId(), isSecure()));
      cookieSent = true;
    }
  }

  private boolean isSecure() {
    Request request = cycle.request();
    return request.isSecure() || Boolean.TRUE.equals(request.getAttribute(SECURE_BY_FILTER));
  }

  private boolean tracks(SessionTrackingMode mode) {
    return app.settings().trackingModes().contains(mode);
  }
}
