package cattery.servlet;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The response that an app sees. Its head is frozen once it is committed, and inside an include.
 */
public final class Response implements HttpServletResponse {
  private static final String CONTENT_TYPE = "Content-Type";
  private static final String CONTENT_LENGTH = "Content-Length";
  private static final String SET_COOKIE = "Set-Cookie";
  private static final int EARLY_HINTS = 103;

  private final Cycle cycle;
  private final ResponseHeaders headers = new ResponseHeaders();
  private final ResponseBody body;
  private int status = SC_OK;
  private long contentLength = -1;
  private String mediaType;
  private String encoding;
  private String localeEncoding;
  private Locale locale;
  private PrintWriter writer;
  private boolean streaming;
  private boolean error;
  private String errorMessage;
  private Supplier<Map<String, String>> trailers;

  Response(Cycle cycle) {
    this.cycle = cycle;
    body = new ResponseBody(cycle);
  }

  ResponseBody body() {
    return body;
  }

  long contentLength() {
    return contentLength;
  }

  Charset charset() throws UnsupportedEncodingException {
    return ContentType.charsetNamed(getCharacterEncoding());
  }

  byte[] packHead() {
    return headers.pack(status, getContentType(), contentLength, trailers != null);
  }

  /** Whether sendError() was called, and its page is still to come. */
  boolean hasError() {
    return error;
  }

  String errorMessage() {
    return errorMessage;
  }

  /** Makes room for an error page. The fields that do not describe the body stay. */
  void reopen(int errorStatus) {
    error = false;
    status = errorStatus;
    headers.remove("Content-Encoding");
    headers.remove("Content-Disposition");
    resetContent();
  }

  /** Takes the place of an earlier one, and works inside an include too. */
  void setSessionCookie(Cookie cookie) {
    headers.remove(SET_COOKIE, cookie.getName() + "=");
    headers.add(SET_COOKIE, Cookies.format(cookie, cycle.app().settings().cookieDefaults()));
  }

  private boolean frozen() {
    return isCommitted() || cycle.request().isIncluded();
  }

  private void requireUncommitted(String call) {
    if (isCommitted()) {
      throw new IllegalStateException("Cannot call " + call + "() after the response is committed");
    }
  }

  private void resetContent() {
    body.discard();
    contentLength = -1;
    mediaType = null;
    encoding = null;
    localeEncoding = null;
    writer = null;
    streaming = false;
    trailers = null;
  }

  @Override
  public ServletOutputStream getOutputStream() {
    cycle.requireLive();
    if (writer != null) {
      throw new IllegalStateException("getWriter() has already been called for this response");
    }
    streaming = true;
    return body;
  }

  @Override
  public PrintWriter getWriter() throws UnsupportedEncodingException {
    cycle.requireLive();
    if (streaming) {
      throw new IllegalStateException(
          "getOutputStream() has already been called for this response");
    }
    if (writer == null) {
      writer = new ResponseWriter(body, charset());
      encoding = getCharacterEncoding();
    }
    return writer;
  }

  @Override
  public String getCharacterEncoding() {
    String chosen = encoding != null ? encoding : localeEncoding;
    return chosen != null ? chosen : cycle.app().settings().responseEncoding();
  }

  @Override
  public void setCharacterEncoding(String name) {
    if (!frozen() && writer == null) {
      encoding = name;
      localeEncoding = null;
    }
  }

  @Override
  public void setCharacterEncoding(Charset charset) {
    setCharacterEncoding(charset == null ? null : charset.name());
  }

  @Override
  public String getContentType() {
    if (mediaType == null || (encoding == null && localeEncoding == null)) {
      return mediaType;
    }
    return mediaType + ";charset=" + getCharacterEncoding();
  }

  @Override
  public void setContentType(String type) {
    if (frozen()) {
      return;
    }
    if (type == null) {
      mediaType = null;
      setCharacterEncoding((String) null);
      return;
    }
    ContentType parsed = ContentType.parse(type);
    mediaType = parsed.rest();
    if (parsed.charset() != null) {
      setCharacterEncoding(parsed.charset());
    }
  }

  @Override
  public void setContentLength(int length) {
    setContentLengthLong(length);
  }

  @Override
  public void setContentLengthLong(long length) {
    if (!frozen()) {
      contentLength = Math.max(length, -1);
    }
  }

  @Override
  public Locale getLocale() {
    return locale != null ? locale : Locale.getDefault();
  }

  @Override
  public void setLocale(Locale locale) {
    if (!frozen()) {
      this.locale = locale;
      setHeader("Content-Language", locale == null ? null : locale.toLanguageTag());
      localeEncoding = locale == null ? null : cycle.app().settings().encodingFor(locale);
    }
  }

  @Override
  public int getBufferSize() {
    return body.capacity();
  }

  @Override
  public void setBufferSize(int size) {
    if (isCommitted() || body.written() > 0) {
      throw new IllegalStateException("Cannot call setBufferSize() after content was written");
    }
    body.setCapacity(size);
  }

  @Override
  public void flushBuffer() throws IOException {
    body.flush();
  }

  @Override
  public void resetBuffer() {
    requireUncommitted("resetBuffer");
    body.discard();
  }

  @Override
  public boolean isCommitted() {
    return error || body.headSent() || (contentLength > 0 && body.written() >= contentLength);
  }

  @Override
  public void reset() {
    requireUncommitted("reset");
    if (!frozen()) {
      status = SC_OK;
      locale = null;
      headers.clear();
      resetContent();
      cycle.request().tracker().resendCookie();
    }
  }

  @Override
  public int getStatus() {
    return status;
  }

  @Override
  public void setStatus(int status) {
    if (status < 100 || status > 999) {
      throw new IllegalArgumentException(status + " is not an HTTP status");
    }
    if (!frozen()) {
      this.status = status;
    }
  }

  @Override
  public void sendError(int status) {
    sendError(status, null);
  }

  @Override
  public void sendError(int status, String message) {
    if (cycle.request().isIncluded()) {
      return;
    }
    if (status == EARLY_HINTS) {
      if (!isCommitted()) {
        Exchange.inform(cycle.id(), headers.pack(status, null, -1, false));
      }
      return;
    }
    requireUncommitted("sendError");
    if (status < SC_OK) {
      throw new IllegalArgumentException(
          status + " is not a final status, nor 103 for early hints");
    }
    setStatus(status);
    body.discard();
    errorMessage = message;
    error = true;
  }

  @Override
  public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
    if (cycle.request().isIncluded()) {
      return;
    }
    requireUncommitted("sendRedirect");
    setStatus(status);
    String target = Urls.escapeStrays(location);
    if (!cycle.app().settings().relativeRedirects()) {
      target = Urls.absolute(cycle.request().getRequestURL().toString(), target);
    }
    setHeader("Location", target);
    if (clearBuffer) {
      body.discard();
      contentLength = -1;
    }
    body.finish();
  }

  @Override
  public void addCookie(Cookie cookie) {
    addHeader(SET_COOKIE, Cookies.format(cookie, cycle.app().settings().cookieDefaults()));
  }

  @Override
  public String encodeURL(String url) {
    return cycle.request().tracker().encode(url);
  }

  @Override
  public String encodeRedirectURL(String url) {
    return encodeURL(url);
  }

  @Override
  public void setHeader(String name, String value) {
    if (name != null && !name.isEmpty() && !frozen() && !setContentField(name, value)) {
      headers.remove(name);
      if (value != null) {
        headers.add(name, value);
      }
    }
  }

  @Override
  public void addHeader(String name, String value) {
    if (name != null
        && !name.isEmpty()
        && value != null
        && !frozen()
        && !setContentField(name, value)) {
      headers.add(name, value);
    }
  }

  private boolean setContentField(String name, String value) {
    if (CONTENT_TYPE.equalsIgnoreCase(name)) {
      setContentType(value);
    } else if (CONTENT_LENGTH.equalsIgnoreCase(name)) {
      setContentLengthLong(value == null ? -1 : Long.parseLong(value.strip()));
    } else {
      return false;
    }
    return true;
  }

  @Override
  public void setDateHeader(String name, long date) {
    setHeader(name, HttpDates.format(date));
  }

  @Override
  public void addDateHeader(String name, long date) {
    addHeader(name, HttpDates.format(date));
  }

  @Override
  public void setIntHeader(String name, int value) {
    setHeader(name, Integer.toString(value));
  }

  @Override
  public void addIntHeader(String name, int value) {
    addHeader(name, Integer.toString(value));
  }

  @Override
  public boolean containsHeader(String name) {
    return getHeader(name) != null;
  }

  @Override
  public String getHeader(String name) {
    String content = contentField(name);
    return content != null ? content : headers.first(name);
  }

  @Override
  public Collection<String> getHeaders(String name) {
    String content = contentField(name);
    return content != null ? new ArrayList<>(List.of(content)) : headers.all(name);
  }

  @Override
  public Collection<String> getHeaderNames() {
    List<String> names = new ArrayList<>(headers.names());
    Stream.of(CONTENT_TYPE, CONTENT_LENGTH).filter(this::containsHeader).forEach(names::add);
    return names;
  }

  private String contentField(String name) {
    if (CONTENT_LENGTH.equalsIgnoreCase(name) && contentLength >= 0) {
      return Long.toString(contentLength);
    }
    return CONTENT_TYPE.equalsIgnoreCase(name) ? getContentType() : null;
  }

  @Override
  public void setTrailerFields(Supplier<Map<String, String>> supplier) {
    requireUncommitted("setTrailerFields");
    if (cycle.request().head().version() == Head.Version.HTTP_1_0) {
      throw new IllegalStateException("HTTP/1.0 has no trailer fields");
    }
    trailers = supplier;
  }

  @Override
  public Supplier<Map<String, String>> getTrailerFields() {
    return trailers;
  }
}
