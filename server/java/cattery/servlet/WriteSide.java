package cattery.servlet;

import jakarta.servlet.WriteListener;
import java.io.IOException;

/** Calls a write listener. */
final class WriteSide extends Callbacks.Side {
  interface Stream {
    /** Whether the app can still write. Throws if the client has gone. */
    boolean probe() throws IOException;
  }

  private final WriteListener listener;
  private final Stream stream;

  WriteSide(Carrier carrier, WriteListener listener, Stream stream) {
    super(carrier, true);
    this.listener = listener;
    this.stream = stream;
  }

  @Override
  void callBack() throws IOException {
    if (takeTurn(false) && stream.probe()) {
      listener.onWritePossible();
    }
  }

  @Override
  void tellError(Throwable cause, AppLog log) {
    log.attempt(listener, "onError", () -> listener.onError(cause));
  }
}
