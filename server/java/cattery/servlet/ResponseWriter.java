package cattery.servlet;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;

/**
 * Stays usable after close(), which does nothing inside an include or before an error page. A page
 * makes hundreds of calls, so the usual ones go past the superclass and its lock.
 */
final class ResponseWriter extends PrintWriter {
  private final TextEncoder encoder;

  ResponseWriter(ResponseBody body, Charset charset) {
    super(new TextEncoder(body, charset));
    encoder = (TextEncoder) out;
  }

  @Override
  public void write(String text) {
    if (!encoder.tryWrite(text, "")) {
      super.write(text);
    }
  }

  @Override
  public void println(String text) {
    if (text == null || !encoder.tryWrite(text, System.lineSeparator())) {
      super.write(text + System.lineSeparator());
    }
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
