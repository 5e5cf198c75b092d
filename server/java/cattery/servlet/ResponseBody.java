package cattery.servlet;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A response's buffer and its way to the client. It is locked because an async timeout can meet the
 * app's own thread here.
 */
final class ResponseBody extends ServletOutputStream {
  private static final int DEFAULT_CAPACITY = ResponseBuffers.SIZE;
  private static final byte[] EMPTY = {};

  private final Cycle cycle;
  private byte[] buffer = EMPTY;
  private ResponseBuffers lent; // Its text comes behind the buffer, and is not yet counted.
  private int capacity = DEFAULT_CAPACITY;
  private int buffered;
  private long written;
  private boolean headSent;
  private boolean closed;
  private boolean broken;
  private boolean switched;
  private boolean passedTrailers;
  private WriteSide side;

  ResponseBody(Cycle cycle) {
    this.cycle = cycle;
  }

  boolean headSent() {
    return headSent;
  }

  boolean isClosed() {
    return closed;
  }

  /** Whether a 101 has gone out, and the connection is fit for another protocol. */
  boolean hasSwitched() {
    return switched && !broken;
  }

  synchronized long written() {
    encodeText();
    return written;
  }

  int capacity() {
    return capacity;
  }

  synchronized void setCapacity(int bytes) {
    capacity = Math.max(bytes, DEFAULT_CAPACITY);
  }

  synchronized void discard() {
    if (lent != null) {
      lent.dropText();
    }
    written -= buffered;
    buffered = 0;
  }

  /** For the server's thread, before it calls the app. */
  void borrowBuffers() {
    lent = ResponseBuffers.borrow();
    buffer = lent == null ? EMPTY : lent.bytes;
  }

  /** Does nothing on any other thread than that. */
  void returnBuffers() {
    ResponseBuffers own = lent;
    if (own == null || !own.isOfThisThread()) {
      return;
    }
    synchronized (this) {
      encodeText();
      if (buffer == lent.bytes) {
        buffer = buffered == 0 ? EMPTY : Arrays.copyOf(buffer, buffered);
      }
      lent.giveBack();
      lent = null;
    }
  }

  /**
   * Takes text without the lock if it is certain to fit, and leaves the encoding for later. The
   * text ends with a whole character.
   */
  boolean tryText(String text, String ending, Charset charset) {
    ResponseBuffers own = lent;
    return own != null
        && own.isOfThisThread()
        && buffer == own.bytes
        && side == null
        && !closed
        && limit() == Long.MAX_VALUE
        && !cycle.response().hasError()
        && own.addText(text, ending, charset, own.bytes.length - buffered);
  }

  private void encodeText() {
    int chars = lent == null ? 0 : lent.waitingChars();
    if (chars == 0) {
      return;
    }
    // Only if another thread has filled the buffer while the text was added.
    int needed = buffered + chars * ResponseBuffers.MOST_BYTES_PER_CHAR;
    if (needed > buffer.length) {
      buffer = Arrays.copyOf(buffer, needed);
    }
    int count = lent.encodeText(chars, buffer, buffered);
    buffered += count;
    written += count;
  }

  @Override
  public synchronized void write(int b) throws IOException {
    encodeText();
    if (side == null && buffered < buffer.length && written + 1 < limit() && accepts()) {
      buffer[buffered++] = (byte) b;
      written++;
    } else {
      write(new byte[] {(byte) b}, 0, 1);
    }
  }

  @Override
  public synchronized void write(byte[] data, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, data.length);
    if (!accepts()) {
      return;
    }
    admit(length);
    append(data, offset, length);
  }

  @Override
  public synchronized void write(ByteBuffer source) throws IOException {
    if (source.hasArray()) {
      write(source.array(), source.arrayOffset() + source.position(), source.remaining());
      source.position(source.limit());
      return;
    }
    if (accepts()) {
      admit(source.remaining());
    }
    byte[] piece = new byte[Math.min(source.remaining(), 4 * DEFAULT_CAPACITY)];
    while (source.hasRemaining()) {
      int length = Math.min(source.remaining(), piece.length);
      source.get(piece, 0, length);
      if (accepts()) {
        append(piece, 0, length);
      }
    }
  }

  private void append(byte[] data, int offset, int length) throws IOException {
    encodeText();
    long limit = limit();
    int count = (int) Math.max(0, Math.min(length, limit - written));
    written += count;
    boolean last = limit > 0 && written >= limit;
    if (count > capacity - buffered && buffered > 0) {
      sendBuffer(false);
    }
    if (count > capacity) {
      send(data, offset, count, last);
      return;
    }
    if (buffered + count > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(capacity, Math.max(64, 2 * (buffered + count))));
    }
    System.arraycopy(data, offset, buffer, buffered, count);
    buffered += count;
    if (last) {
      sendBuffer(true);
    }
  }

  @Override
  public void print(String value) throws IOException {
    write(String.valueOf(value).getBytes(cycle.response().charset()));
  }

  @Override
  public synchronized void flush() throws IOException {
    encodeText();
    if (accepts() && (buffered > 0 || !headSent)) {
      admit(0);
      sendBuffer(written >= limit());
    }
  }

  /** An included servlet cannot end the response of the one that includes it. */
  @Override
  public void close() throws IOException {
    if (!cycle.hasEnded() && !cycle.request().isIncluded()) {
      finish();
    }
  }

  synchronized void finish() throws IOException {
    if (!closed && !cycle.response().hasError()) {
      sendBuffer(true);
    }
  }

  synchronized void abort() {
    if (!closed || switched) {
      closed = true;
      broken = true;
      Exchange.abort(cycle.id());
    }
  }

  /** The whole body, in place of any writing. */
  synchronized void sendFile(String file, long offset, long length) throws IOException {
    cycle.saveSessions();
    passTrailers();
    Exchange.sendFile(cycle.id(), cycle.response().packHead(), file, offset, length);
    headSent = true;
    closed = true;
  }

  @Override
  public boolean isReady() {
    return isBlocking() || (!closed && !cycle.hasEnded() && side.isReady());
  }

  @Override
  public synchronized void setWriteListener(WriteListener listener) {
    Callbacks.requireFirst(listener, side);
    side = new WriteSide(cycle, listener, this::probe);
    side.start();
  }

  /**
   * Asks the app for them, once. That cannot wait for the last piece if the request has ended by
   * then, since a supplier may use the request. One that fails cuts the response short.
   */
  synchronized void passTrailers() {
    Supplier<Map<String, String>> supplier = cycle.response().getTrailerFields();
    if (supplier != null && !closed && !passedTrailers) {
      passedTrailers = true;
      try {
        Exchange.setTrailers(cycle.id(), ResponseHeaders.packTrailers(supplier.get()));
      } catch (RuntimeException failure) {
        cycle.log(failure);
        abort();
      }
    }
  }

  private boolean isBlocking() {
    return side == null || !side.isActive();
  }

  private void admit(int count) {
    if (!isBlocking()) {
      side.admit(count);
    }
  }

  private synchronized boolean probe() throws IOException {
    if (headSent && !closed) {
      send(EMPTY, 0, 0, false);
    }
    return !closed;
  }

  private long limit() {
    long declared = cycle.response().contentLength();
    return declared < 0 ? Long.MAX_VALUE : declared;
  }

  /** What follows sendError(), a redirect or a forward is dropped, as the specification says. */
  private boolean accepts() throws IOException {
    if (cycle.hasEnded()) {
      throw new IOException("The response has ended");
    }
    if (broken) {
      throw new IOException("Broken pipe: the connection has been closed");
    }
    return !closed && !cycle.response().hasError();
  }

  private void sendBuffer(boolean last) throws IOException {
    encodeText();
    // A length that was set after the writing can be less than what was written.
    int count = (int) Math.max(0, buffered - Math.max(0, written - limit()));
    buffered = 0;
    send(buffer, 0, count, last);
  }

  private void send(byte[] data, int offset, int length, boolean last) throws IOException {
    if (switched) {
      return;
    }
    if (!headSent || last) {
      cycle.saveSessions();
    }
    byte[] head = headSent ? null : cycle.response().packHead();
    if (last) {
      passTrailers();
    }
    switched = !headSent && cycle.isUpgrading();
    headSent = true;
    closed = last || switched;
    try {
      if (switched) {
        Exchange.upgrade(cycle.id(), head);
      } else {
        Exchange.send(cycle.id(), head, data, offset, length, last, isBlocking());
      }
    } catch (IOException e) {
      closed = true;
      broken = true;
      if (side != null) {
        side.blame(e);
      }
      cycle.connectionFailed(e);
      throw e;
    }
  }
}
