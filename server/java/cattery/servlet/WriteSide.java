package cattery.servlet;

import jakarta.servlet.WriteListener;
import java.io.IOException;

/** Calls a write listener. */
final class WriteSide extends Callbacks.Side {
  interface Stream {
    /** Whether the app can still write. Throws if the client has gone. */
    boolean probe() throws IOException;
  }

  /** A println(), or a write and its flush, is several calls with no isReady() between them. */
  private static final int MAX_UNASKED = 64 << 10;

  private final long id;
  private final WriteListener listener;
  private final Stream stream;
  private volatile boolean refused;
  private long unasked;

  WriteSide(Carrier carrier, WriteListener listener, Stream stream) {
    super(carrier, true);
    id = carrier.id();
    this.listener = listener;
    this.stream = stream;
  }

  boolean isReady() {
    boolean ready = isHostReady();
    refused = !ready;
    return ready;
  }

  /** Before the app writes {@code count} bytes, under the stream's lock. */
  void admit(int count) {
    if (Exchange.isReady(id, true)) {
      unasked = 0;
    } else if (refused || unasked + count > MAX_UNASKED) {
      throw Callbacks.notReady();
    } else {
      unasked += count;
    }
  }

  @Override
  void callBack() throws IOException {
    if (takeTurn(false) && stream.probe()) {
      refused = false;
      listener.onWritePossible();
    }
  }

  @Override
  void tellError(Throwable cause, AppLog log) {
    log.attempt(listener, "onError", () -> listener.onError(cause));
  }
}
