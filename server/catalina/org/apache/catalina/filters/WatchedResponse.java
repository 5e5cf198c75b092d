package org.apache.catalina.filters;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * Runs a step when the app has finished the headers: before the body's first byte. An error that
 * the app sends goes without.
 */
final class WatchedResponse extends HttpServletResponseWrapper {
  private final Runnable step;
  private volatile boolean begun;
  private ServletOutputStream stream;
  private PrintWriter writer;

  WatchedResponse(HttpServletResponse response, Runnable step) {
    super(response);
    this.step = step;
  }

  /** Runs the step, unless it has run. */
  void begin() {
    if (!begun) {
      begun = true;
      step.run();
    }
  }

  @Override
  public void flushBuffer() throws IOException {
    begin();
    super.flushBuffer();
  }

  @Override
  public void sendError(int status) throws IOException {
    begun = true;
    super.sendError(status);
  }

  @Override
  public void sendError(int status, String message) throws IOException {
    begun = true;
    super.sendError(status, message);
  }

  @Override
  public void reset() {
    super.reset();
    begun = false;
    stream = null;
    writer = null;
  }

  @Override
  public ServletOutputStream getOutputStream() throws IOException {
    if (stream == null) {
      stream = new Bytes(super.getOutputStream());
    }
    return stream;
  }

  @Override
  public PrintWriter getWriter() throws IOException {
    if (writer == null) {
      PrintWriter target = super.getWriter();
      writer =
          new PrintWriter(new Text(target)) {
            @Override
            public boolean checkError() {
              begin();
              return target.checkError();
            }
          };
    }
    return writer;
  }

  private final class Bytes extends ServletOutputStream {
    private final ServletOutputStream target;

    Bytes(ServletOutputStream target) {
      this.target = target;
    }

    private ServletOutputStream begun() {
      begin();
      return target;
    }

    @Override
    public void write(int b) throws IOException {
      begun().write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      begun().write(bytes, offset, length);
    }

    @Override
    public void print(String text) throws IOException {
      begun().print(text);
    }

    @Override
    public void flush() throws IOException {
      begun().flush();
    }

    @Override
    public void close() throws IOException {
      begun().close();
    }

    @Override
    public boolean isReady() {
      return target.isReady();
    }

    @Override
    public void setWriteListener(WriteListener listener) {
      target.setWriteListener(listener);
    }
  }

  private final class Text extends Writer {
    private final PrintWriter target;

    Text(PrintWriter target) {
      this.target = target;
    }

    @Override
    public void write(char[] text, int offset, int length) {
      begin();
      target.write(text, offset, length);
    }

    @Override
    public void flush() {
      begin();
      target.flush();
    }

    @Override
    public void close() {
      begin();
      target.close();
    }
  }
}
