package cattery.servlet;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.glassfish.tyrus.spi.CompletionHandler;
import org.glassfish.tyrus.spi.Writer;
import org.glassfish.tyrus.spi.WriterInfo;
import org.glassfish.tyrus.spi.WriterInfo.MessageType;
import org.glassfish.tyrus.spi.WriterInfo.RemoteEndpointType;

/**
 * Hands a WebSocket's frames to the host, and reports each when the client has taken all so far.
 * Nothing waits under its lock, since the host's thread takes that too.
 */
final class FrameWriter extends Writer {
  /** What an app can pile up with asynchronous sends that it does not wait for. */
  private static final long MAX_BACKLOG = 32 << 20;

  /** Then reading pauses, or a client could pile up pongs by never taking them. */
  private static final int MAX_WAITING_FRAMES = 1024;

  private static final byte[] NOTHING = {};

  private final WebSocket socket;
  private final Watch output;
  private final Object lock = new Object();
  private List<CompletableFuture<Void>> waiting = new ArrayList<>();
  private long backlog;
  private boolean sentLast;
  private volatile IOException failure;
  private volatile boolean closed;

  FrameWriter(WebSocket socket) {
    this.socket = socket;
    output = new Watch(socket.id, true, this::settle);
  }

  boolean isClosed() {
    return closed;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** If so, the socket is woken when that has passed. */
  boolean isSwamped() {
    synchronized (lock) {
      return waiting.size() >= MAX_WAITING_FRAMES;
    }
  }

  @Override
  public void write(ByteBuffer frame, CompletionHandler<ByteBuffer> handler) {
    write(frame, handler, new WriterInfo(null, RemoteEndpointType.SUPER));
  }

  @Override
  public void write(ByteBuffer frame, CompletionHandler<ByteBuffer> handler, WriterInfo info) {
    CompletableFuture<Void> sent = send(frame, info.getMessageType() == MessageType.CLOSE);
    if (info.getRemoteEndpointType() == RemoteEndpointType.BASIC) {
      report(sent, frame, handler);
    } else if (info.getRemoteEndpointType() == RemoteEndpointType.ASYNC) {
      limitTime(sent);
      // The app's SendHandler must run neither on the host's thread nor under Tyrus's lock.
      sent.whenComplete(
          (done, cause) -> socket.app.background().execute(() -> report(sent, frame, handler)));
    } else {
      handler.completed(frame); // A control frame, which Tyrus has no one wait for.
    }
  }

  @Override
  public void close() {
    synchronized (lock) {
      settle();
      release(new IOException("The WebSocket has been closed"));
      closed = true;
      socket.hangUp();
    }
    socket.wake();
  }

  private CompletableFuture<Void> send(ByteBuffer frame, boolean last) {
    CompletableFuture<Void> sent = new CompletableFuture<>();
    synchronized (lock) {
      if (sentLast) {
        return CompletableFuture.failedFuture(new IOException("The WebSocket has been closed"));
      }
      sentLast = last;
      waiting.add(sent);
      try {
        if (backlog > MAX_BACKLOG && !last) {
          throw new IOException("The client is too far behind. Wait for each send to complete");
        }
        int start = frame.arrayOffset() + frame.position();
        Exchange.send(socket.id, null, frame.array(), start, frame.remaining(), false, false);
        backlog += frame.remaining();
        if (output.isReady()) {
          settle();
        }
      } catch (IOException e) {
        fail(e);
      }
    }
    return sent;
  }

  private void settle() {
    synchronized (lock) {
      try {
        if (!waiting.isEmpty() && output.isReady()) {
          // It is ready after a failure too, which only a send reveals.
          Exchange.send(socket.id, null, NOTHING, 0, 0, false, false);
          release(null);
        }
      } catch (IOException e) {
        fail(e);
      }
    }
  }

  private void fail(IOException cause) {
    synchronized (lock) {
      failure = cause;
      Exchange.abort(socket.id);
      release(cause);
    }
    socket.wake();
  }

  /** {@code cause} is null for success. */
  private void release(IOException cause) {
    List<CompletableFuture<Void>> released = waiting;
    waiting = new ArrayList<>();
    backlog = 0;
    for (CompletableFuture<Void> each : released) {
      if (cause == null) {
        each.complete(null);
      } else {
        each.completeExceptionally(cause);
      }
    }
    if (released.size() >= MAX_WAITING_FRAMES) {
      socket.wake();
    }
  }

  private void limitTime(CompletableFuture<Void> sent) {
    long millis = sent.isDone() ? 0 : socket.sendTimeout();
    if (millis > 0) {
      Runnable expire = () -> fail(new SocketTimeoutException("The send has timed out"));
      Future<?> timer = socket.app.background().schedule(expire, millis);
      sent.whenComplete((done, cause) -> timer.cancel(false));
    }
  }

  private static void report(
      Future<Void> sent, ByteBuffer frame, CompletionHandler<ByteBuffer> handler) {
    try {
      sent.get();
      handler.completed(frame);
    } catch (ExecutionException e) {
      handler.failed(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      handler.failed(new InterruptedIOException("The send was interrupted"));
    }
  }
}
