package cattery.servlet;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;

/** The ways to take a request's body, of which an app gets one: bytes, text, a form or parts. */
final class RequestContent {
  private final Cycle cycle;
  private final Head head;
  private final RequestBody body;
  private String encoding;
  private boolean streaming;
  private BufferedReader reader;
  private Map<String, String[]> parameters;
  private BadRequest refusal;
  private Upload upload;

  RequestContent(Cycle cycle, Head head) {
    this.cycle = cycle;
    this.head = head;
    body = new RequestBody(cycle, head.hasBody() ? head.contentLength() : 0);
  }

  String encoding() {
    if (encoding != null) {
      return encoding;
    }
    String type = type();
    String declared = type == null ? null : ContentType.parse(type).charset();
    return declared != null ? declared : cycle.app().settings().requestEncoding();
  }

  void setEncoding(String name) {
    if (reader == null) {
      encoding = name;
    }
  }

  /** For the container, which leaves the app's choice open. */
  RequestBody body() {
    return body;
  }

  RequestBody stream() {
    if (reader != null) {
      throw new IllegalStateException("getReader() has already been called for this request");
    }
    streaming = true;
    return body;
  }

  BufferedReader reader() throws UnsupportedEncodingException {
    if (streaming) {
      throw new IllegalStateException("getInputStream() has already been called for this request");
    }
    if (reader == null) {
      reader =
          new BufferedReader(new InputStreamReader(body, ContentType.charsetNamed(encoding())));
    }
    return reader;
  }

  /**
   * Those of the query, then those of the body. A refusal is thrown at every call, except on an
   * error page, which could not be shown otherwise.
   */
  Map<String, String[]> parameters() {
    if (parameters == null) {
      Parameters found = new Parameters(cycle.app());
      try {
        addBody(found.addQuery(head.query()));
      } catch (BadRequest e) {
        refusal = e;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      parameters = found.toMap();
    }
    if (refusal != null
        && cycle.request().getAttribute(RequestDispatcher.ERROR_STATUS_CODE) == null) {
      throw refusal;
    }
    return parameters;
  }

  List<UploadedPart> parts() throws IOException, ServletException {
    if (!isMultipart()) {
      throw new ServletException("The request's type is " + type() + ", not multipart/form-data");
    }
    if (upload == null && multipartConfig() == null) {
      throw new IllegalStateException(
          "Servlet "
              + servlet().getName()
              + " takes no uploads. Give it @MultipartConfig or <multipart-config>");
    }
    return upload().parts();
  }

  void deleteUploads() {
    if (upload != null) {
      upload.delete(cycle.app().log());
    }
  }

  private void addBody(Parameters found) throws IOException {
    if (streaming || reader != null || !head.hasBody()) {
      return;
    }
    if (isMultipart() && (upload != null || multipartConfig() != null)) {
      upload().addFields(found, formCharset(encoding()));
    } else if (head.method().equals("POST")
        && ContentType.is(type(), "application/x-www-form-urlencoded")) {
      int limit = cycle.app().settings().limits().formSize();
      byte[] form = head.contentLength() > limit ? null : body.readNBytes(limit + 1);
      if (form == null || form.length > limit) {
        throw BadRequest.tooLarge("The form", "the limit is " + limit + " bytes");
      }
      found.addForm(form, formCharset(encoding()));
    }
  }

  private Upload upload() {
    if (upload == null) {
      upload = new Upload(cycle, multipartConfig(), formCharset(encoding()));
    }
    return upload;
  }

  static Charset formCharset(String name) {
    try {
      return ContentType.charsetNamed(name);
    } catch (UnsupportedEncodingException e) {
      throw new BadRequest(
          HttpServletResponse.SC_UNSUPPORTED_MEDIA_TYPE,
          "The charset " + name + " is unknown. Send the form in UTF-8");
    }
  }

  private boolean isMultipart() {
    return ContentType.is(type(), "multipart/form-data");
  }

  private MultipartConfigElement multipartConfig() {
    return servlet().multipartConfig();
  }

  private ServletHolder servlet() {
    return cycle.request().dispatch().servlet();
  }

  private String type() {
    return head.headers().first("Content-Type");
  }
}
