package cattery.servlet;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Encodes text straight into a response's buffer, so that there is no second buffer to flush. */
final class TextEncoder extends Writer {
  private final ResponseBody body;
  private final Charset charset;
  private final boolean stateless;

  /** For a charset that has state, and from the first surrogate pair that a write splits. */
  private Writer stream;

  TextEncoder(ResponseBody body, Charset charset) {
    this.body = body;
    this.charset = charset;
    stateless = charset == StandardCharsets.UTF_8 || charset == StandardCharsets.ISO_8859_1;
  }

  /** Whether both have been written. It needs no lock. */
  boolean tryWrite(String text, String ending) {
    return standsAlone(text) && body.tryText(text, ending, charset);
  }

  private boolean standsAlone(String text) {
    return stateless
        && stream == null
        && (text.isEmpty() || !Character.isHighSurrogate(text.charAt(text.length() - 1)));
  }

  @Override
  public void write(int c) throws IOException {
    write(String.valueOf((char) c));
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    write(new String(text, offset, length));
  }

  @Override
  public void write(String text, int offset, int length) throws IOException {
    write(text.substring(offset, offset + length));
  }

  @Override
  public void write(String text) throws IOException {
    if (text.isEmpty() || tryWrite(text, "")) {
      return;
    }
    if (standsAlone(text)) {
      body.write(text.getBytes(charset));
      return;
    }
    if (stream == null) {
      stream = new OutputStreamWriter(new Unflushed(), charset);
    }
    stream.write(text);
    stream.flush();
  }

  @Override
  public void flush() throws IOException {
    body.flush();
  }

  @Override
  public void close() throws IOException {
    body.close();
  }

  private final class Unflushed extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      body.write(b);
    }

    @Override
    public void write(byte[] data, int offset, int length) throws IOException {
      body.write(data, offset, length);
    }
  }
}
