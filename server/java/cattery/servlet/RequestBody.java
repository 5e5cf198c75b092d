package cattery.servlet;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;
import java.util.Objects;

/** A request's body. Small reads share a buffer, and large ones go straight to the host. */
final class RequestBody extends ServletInputStream {
  private static final int BUFFER_SIZE = 4096;

  private final Cycle cycle;
  private final long declaredLength;
  private byte[] buffer;
  private int position;
  private int limit;
  private long fetched;
  private boolean drained;
  private boolean closed;

  RequestBody(Cycle cycle, Head head) {
    this.cycle = cycle;
    declaredLength = head.contentLength();
    drained = !head.hasBody();
  }

  /** Makes {@code body} all that there is to read. */
  void preload(byte[] body) {
    buffer = body;
    limit = body.length;
    drained = true;
  }

  @Override
  public int read() throws IOException {
    requireOpen();
    return position < limit || fill() ? buffer[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, into.length);
    requireOpen();
    if (length == 0) {
      return 0;
    }
    if (position == limit && length >= bufferSize()) {
      return fetch(into, offset, length);
    }
    if (position == limit && !fill()) {
      return -1;
    }
    int count = Math.min(length, limit - position);
    System.arraycopy(buffer, position, into, offset, count);
    position += count;
    return count;
  }

  @Override
  public int available() throws IOException {
    requireOpen();
    return position < limit || drained ? limit - position : Exchange.available(cycle.id());
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public boolean isFinished() {
    return drained && position == limit;
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public void setReadListener(ReadListener listener) {
    throw Failures.unsupported("non-blocking I/O");
  }

  private void requireOpen() throws IOException {
    if (cycle.hasEnded() || closed) {
      throw new IOException(closed ? "The request's body is closed" : "The request has ended");
    }
  }

  private int bufferSize() {
    return declaredLength < 0 ? BUFFER_SIZE : (int) Math.min(BUFFER_SIZE, declaredLength);
  }

  private boolean fill() throws IOException {
    if (buffer == null) {
      buffer = new byte[bufferSize()];
    }
    int count = fetch(buffer, 0, buffer.length);
    position = 0;
    limit = Math.max(count, 0);
    return count > 0;
  }

  private int fetch(byte[] into, int offset, int length) throws IOException {
    if (drained) {
      return -1;
    }
    try {
      int count = Exchange.read(cycle.id(), into, offset, length);
      fetched += Math.max(count, 0);
      drained = count < 0 || fetched == declaredLength;
      return count;
    } catch (IOException e) {
      cycle.connectionFailed(e);
      throw e;
    }
  }
}
