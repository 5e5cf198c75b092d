package cattery.servlet;

import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpUpgradeHandler;
import jakarta.servlet.http.WebConnection;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * A connection in the hands of an app's {@link HttpUpgradeHandler}. It ends when the app closes it,
 * when both of its streams are done with, when it fails, or when its generation retires.
 */
public final class UpgradedConnection extends Upgraded implements WebConnection, Carrier {
  private final HttpUpgradeHandler handler;
  private final Callbacks callbacks = new Callbacks(this::wake);
  private final RequestBody input = new RequestBody(this, -1);
  private final Output output = new Output();
  private volatile IOException failure;
  private volatile boolean closed;

  UpgradedConnection(Cycle cycle, HttpUpgradeHandler handler) {
    super(cycle.app(), cycle.id());
    this.handler = handler;
  }

  @Override
  void open() {
    try {
      handler.init(this);
    } catch (Throwable thrown) {
      fail(thrown);
    }
  }

  @Override
  boolean step() {
    if (closed) {
      app.log().attempt(handler, "destroy", handler::destroy);
      app.instances().dispose(handler);
      release();
    } else if (failure != null) {
      fail(failure);
    } else if (callbacks.isDue()) {
      Throwable thrown = callbacks.runNext();
      if (thrown != null) {
        fail(thrown);
      }
    } else if (output.closed && (input.isClosed() || input.isFinished())) {
      close();
    } else {
      return false;
    }
    return true;
  }

  @Override
  void retire(boolean replaced) {
    close();
  }

  @Override
  void cancel() {
    app.instances().dispose(handler);
  }

  private void fail(Throwable cause) {
    if (!closed && !Failures.chain(cause).contains(failure)) {
      app.log().error(handler.getClass().getName() + " failed on an upgraded connection", cause);
    }
    callbacks.fail(app.log());
    close();
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public boolean hasEnded() {
    return closed;
  }

  @Override
  public void connectionFailed(IOException cause) {
    failure = cause;
    wake();
  }

  @Override
  public void streamEnded() {
    wake();
  }

  @Override
  public Callbacks callbacks() {
    return callbacks;
  }

  @Override
  public ServletInputStream getInputStream() {
    return input;
  }

  @Override
  public ServletOutputStream getOutputStream() {
    return output;
  }

  @Override
  public void close() {
    closed = true;
    hangUp();
    wake();
  }

  /** It has no buffer, as on Tomcat, where handlers can do without flush(). */
  private final class Output extends ServletOutputStream {
    private volatile WriteSide side;
    private volatile boolean closed;

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] data, int offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, data.length);
      if (closed || hasEnded()) {
        throw new IOException("The connection has been closed");
      }
      if (side != null) {
        side.admit(length);
      }
      send(data, offset, length);
    }

    @Override
    public void print(String text) throws IOException {
      write(String.valueOf(text).getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
      closed = true;
      streamEnded();
    }

    @Override
    public boolean isReady() {
      return side == null || (!closed && !hasEnded() && failure == null && side.isReady());
    }

    @Override
    public synchronized void setWriteListener(WriteListener listener) {
      Callbacks.requireFirst(listener, side);
      side = new WriteSide(UpgradedConnection.this, listener, this::probe);
      side.start();
    }

    private boolean probe() throws IOException {
      send(new byte[0], 0, 0);
      return !closed;
    }

    private void send(byte[] data, int offset, int length) throws IOException {
      try {
        Exchange.send(id, null, data, offset, length, false, side == null);
      } catch (IOException e) {
        if (side != null) {
          side.blame(e);
        }
        connectionFailed(e);
        throw e;
      }
    }
  }
}
