package cattery.servlet;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A request's body, or what comes in on an upgraded connection. Small reads share a buffer, and
 * large ones go straight to the host. With a listener it is locked, since the container then reads
 * ahead on one thread while the app may read on another.
 */
final class RequestBody extends ServletInputStream {
  private static final int BUFFER_SIZE = 4096;

  private final Carrier carrier;
  private final long declaredLength;
  private byte[] buffer;
  private int position;
  private int limit;
  private long fetched;
  private boolean drained;
  private boolean closed;
  private boolean broken;
  private ReadSide side;

  /** {@code length} is -1 if it is unknown. */
  RequestBody(Carrier carrier, long length) {
    this.carrier = carrier;
    declaredLength = length;
    drained = length == 0;
  }

  /** Makes {@code body} all that there is to read. */
  void preload(byte[] body) {
    buffer = body;
    limit = body.length;
    drained = true;
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * The trailers, or null if they are still to come. In HTTP/2 they follow a body of a known length
   * too, whose reader has had no reason to look for the stream's end.
   */
  byte[] trailers() {
    if (!isFinished()) {
      return null;
    }
    long id = carrier.id();
    try {
      if (declaredLength >= 0 && (isBlocking() || Exchange.isReady(id, false))) {
        Exchange.read(id, new byte[1], 0, 1);
      }
      return Exchange.trailers(id);
    } catch (IOException e) {
      carrier.connectionFailed(e);
      return null;
    }
  }

  @Override
  public int read() throws IOException {
    requireOpen();
    if (isBlocking()) {
      return position < limit || fill() ? buffer[position++] & 0xff : -1;
    }
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, into.length);
    requireOpen();
    if (isBlocking()) {
      return take(into, offset, length);
    }
    synchronized (this) {
      if (!isFinished() && !isReady()) {
        throw Callbacks.notReady();
      }
      int count = take(into, offset, length);
      if (isFinished()) {
        side.signal();
      }
      return count;
    }
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    int start = into.position();
    int count;
    if (into.hasArray()) {
      count = read(into.array(), into.arrayOffset() + start, into.remaining());
    } else {
      byte[] piece = new byte[Math.min(into.remaining(), 4 * BUFFER_SIZE)];
      count = read(piece, 0, piece.length);
      into.put(start, piece, 0, Math.max(count, 0));
    }
    if (count > 0) {
      into.limit(start + count);
    }
    return count;
  }

  @Override
  public int readLine(byte[] into, int offset, int length) throws IOException {
    requireBlocking("readLine");
    return super.readLine(into, offset, length);
  }

  /** readAllBytes() comes here too. */
  @Override
  public byte[] readNBytes(int length) throws IOException {
    requireBlocking("readAllBytes() or readNBytes");
    return super.readNBytes(length);
  }

  @Override
  public int readNBytes(byte[] into, int offset, int length) throws IOException {
    requireBlocking("readNBytes");
    return super.readNBytes(into, offset, length);
  }

  @Override
  public int available() throws IOException {
    requireOpen();
    return position < limit || drained ? limit - position : Exchange.available(carrier.id());
  }

  @Override
  public void close() {
    closed = true;
    carrier.streamEnded();
  }

  @Override
  public boolean isFinished() {
    return drained && position == limit;
  }

  /** False at the end, as on Tomcat: loops that ask nothing else count on that. */
  @Override
  public boolean isReady() {
    if (isBlocking()) {
      return true;
    }
    synchronized (this) {
      return isUsable() && (position < limit || (!drained && side.isHostReady()));
    }
  }

  @Override
  public synchronized void setReadListener(ReadListener listener) {
    Callbacks.requireFirst(listener, side);
    side = new ReadSide(listener);
    side.start();
  }

  private boolean isBlocking() {
    return side == null || !side.isActive();
  }

  private boolean isUsable() {
    return !closed && !broken && !carrier.hasEnded();
  }

  private void requireBlocking(String call) {
    if (!isBlocking()) {
      throw new IllegalStateException("Cannot call " + call + "() on a stream with a listener");
    }
  }

  private void requireOpen() throws IOException {
    if (carrier.hasEnded() || closed) {
      throw new IOException(closed ? "The request's body is closed" : "The request has ended");
    }
  }

  private int take(byte[] into, int offset, int length) throws IOException {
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
      int count = Exchange.read(carrier.id(), into, offset, length);
      fetched += Math.max(count, 0);
      drained = count < 0 || fetched == declaredLength;
      if (drained) {
        carrier.streamEnded();
      }
      return count;
    } catch (IOException e) {
      broken = true;
      if (side != null) {
        side.blame(e);
      }
      carrier.connectionFailed(e);
      throw e;
    }
  }

  private final class ReadSide extends Callbacks.Side {
    private final ReadListener listener;
    private boolean toldOfEnd;

    ReadSide(ReadListener listener) {
      super(carrier, false);
      this.listener = listener;
    }

    @Override
    void callBack() throws IOException {
      boolean hasData;
      boolean finished;
      synchronized (RequestBody.this) {
        // Reading ahead tells data from the end and from a failure.
        hasData =
            isUsable() && takeTurn(drained || position < limit) && (position < limit || fill());
        finished = isFinished();
      }
      if (hasData) {
        listener.onDataAvailable();
      } else if (finished && !toldOfEnd) {
        toldOfEnd = true;
        listener.onAllDataRead();
      }
    }

    @Override
    void tellError(Throwable cause, AppLog log) {
      log.attempt(listener, "onError", () -> listener.onError(cause));
    }
  }
}
