package cattery.servlet;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;

/** Stays usable after close(), which does nothing inside an include or before an error page. */
final class ResponseWriter extends PrintWriter {
  ResponseWriter(ResponseBody body, Charset charset) {
    super(new TextEncoder(body, charset));
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      setError();
    }
  }
}
