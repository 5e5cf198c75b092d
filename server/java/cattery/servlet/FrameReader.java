package cattery.servlet;

import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCodes;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.glassfish.tyrus.core.TyrusSession;
import org.glassfish.tyrus.core.WebSocketException;
import org.glassfish.tyrus.core.frame.Frame;

/**
 * Turns a client's bytes into whole messages for Tyrus, or into parts for a handler that takes
 * those. It never holds more than the session's buffer size, however the client cuts its frames.
 * Tyrus's own reader holds a whole frame, ignores the buffer size for it, and takes unmasked ones.
 */
final class FrameReader {
  private static final int CONTINUATION = 0;
  private static final int TEXT = 1;
  private static final int BINARY = 2;
  private static final int CLOSE = 8;
  private static final int PONG = 10;
  private static final int MAX_CONTROL_SIZE = 125;
  private static final int MAX_HEADER_SIZE = 14;
  private static final int MASK_SIZE = 4;
  private static final MethodHandle TAKES_TEXT_PARTS = question("isPartialTextHandlerPresent");
  private static final MethodHandle TAKES_BINARY_PARTS = question("isPartialBinaryHandlerPresent");

  private static final class Breach extends WebSocketException {
    private static final long serialVersionUID = 1;

    private final CloseCodes code;

    Breach(CloseCodes code, String message) {
      super(message);
      this.code = code;
    }

    @Override
    public CloseReason getCloseReason() {
      return new CloseReason(code, getMessage());
    }
  }

  private final TyrusSession session;
  private final long declaredSize;
  private final Consumer<Frame> sink;

  // The frame.
  private final ByteBuffer header = ByteBuffer.allocate(MAX_HEADER_SIZE);
  private boolean inPayload;
  private int opcode;
  private boolean fin;
  private long remaining;
  private int mask;
  private final ByteArrayOutputStream control = new ByteArrayOutputStream();

  // The message. Its type is CONTINUATION while there is none.
  private int type;
  private boolean inParts;
  private boolean begun;
  private long limit;
  private long size;
  private ByteArrayOutputStream held;

  /** {@code declaredSize} raises the session's limits. */
  FrameReader(TyrusSession session, long declaredSize, Consumer<Frame> sink) {
    this.session = session;
    this.declaredSize = declaredSize;
    this.sink = sink;
  }

  /** Throws WebSocketException at the first thing that the client should not have sent. */
  void feed(ByteBuffer in) {
    while (session.isOpen() && (inPayload ? in.hasRemaining() : readHeader(in))) {
      long room = inParts && opcode < CLOSE ? limit - size : remaining;
      byte[] piece = new byte[(int) Math.min(in.remaining(), Math.min(remaining, room))];
      for (int i = 0; i < piece.length; i++) {
        mask = Integer.rotateLeft(mask, Byte.SIZE);
        piece[i] = (byte) (in.get() ^ mask);
      }
      remaining -= piece.length;
      inPayload = remaining > 0;
      if (opcode < CLOSE) {
        addToMessage(piece);
      } else {
        addToControl(piece);
      }
    }
  }

  /** Returns whether the header is whole. */
  private boolean readHeader(ByteBuffer in) {
    if (!fillHeader(in, 2)) {
      return false;
    }
    require(header.get(1) < 0, "A client must mask its frames");
    int code = header.get(1) & 0x7f;
    int maskAt = 2 + (code == 127 ? Long.BYTES : code == 126 ? Short.BYTES : 0);
    if (!fillHeader(in, maskAt + MASK_SIZE)) {
      return false;
    }
    fin = header.get(0) < 0;
    opcode = header.get(0) & 0x7f;
    remaining = code == 127 ? header.getLong(2) : code == 126 ? header.getChar(2) : code;
    mask = header.getInt(maskAt);
    header.clear();

    require(remaining >= 0, "The frame's length is out of range");
    if (opcode >= CLOSE && opcode <= PONG) {
      require(fin && remaining <= MAX_CONTROL_SIZE, "A control frame is fragmented or too long");
    } else if (opcode == TEXT || opcode == BINARY) {
      require(type == CONTINUATION, "A message began inside another");
      beginMessage();
    } else {
      require(opcode == CONTINUATION, "A frame has an unknown opcode or a reserved bit");
      require(type != CONTINUATION, "A continuation has no message to continue");
    }
    return true;
  }

  private boolean fillHeader(ByteBuffer in, int wanted) {
    while (header.position() < wanted && in.hasRemaining()) {
      header.put(in.get());
    }
    return header.position() >= wanted;
  }

  private void beginMessage() {
    type = opcode;
    begun = false;
    inParts = ask(type == TEXT ? TAKES_TEXT_PARTS : TAKES_BINARY_PARTS);
    limit =
        type == TEXT
            ? session.getMaxTextMessageBufferSize()
            : session.getMaxBinaryMessageBufferSize();
    limit = Math.max(1, inParts ? limit : Math.max(limit, declaredSize));
    held = new ByteArrayOutputStream();
  }

  private void addToMessage(byte[] piece) {
    size += type == TEXT && !inParts ? charactersIn(piece) : piece.length;
    // The second test is for bytes that only continue a character.
    if (size > limit || held.size() + piece.length > 3 * limit) {
      throw new Breach(CloseCodes.TOO_BIG, "The message exceeds the buffer size of " + limit);
    }
    held.writeBytes(piece);
    boolean last = fin && !inPayload;
    if (last || (inParts && (!inPayload || size == limit))) {
      Frame frame = frame(begun ? CONTINUATION : type, held, last);
      begun = true;
      size = 0;
      if (last) {
        type = CONTINUATION;
        held = null;
      }
      sink.accept(frame);
    }
  }

  private void addToControl(byte[] piece) {
    control.writeBytes(piece);
    if (!inPayload) {
      sink.accept(frame(opcode, control, true));
    }
  }

  private static Frame frame(int opcode, ByteArrayOutputStream payload, boolean last) {
    Frame frame =
        Frame.builder().opcode((byte) opcode).fin(last).payloadData(payload.toByteArray()).build();
    payload.reset();
    return frame;
  }

  /** In Java's chars, which is how the API measures text. */
  private static int charactersIn(byte[] utf8) {
    int count = 0;
    for (byte b : utf8) {
      count += (b & 0xc0) == 0x80 ? 0 : (b & 0xf8) == 0xf0 ? 2 : 1;
    }
    return count;
  }

  private static void require(boolean condition, String breach) {
    if (!condition) {
      throw new Breach(CloseCodes.PROTOCOL_ERROR, breach);
    }
  }

  private boolean ask(MethodHandle question) {
    try {
      return (boolean) question.invokeExact(session);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** The API does not tell which kind of message a handler takes. */
  private static MethodHandle question(String name) {
    try {
      return MethodHandles.privateLookupIn(TyrusSession.class, MethodHandles.lookup())
          .findVirtual(TyrusSession.class, name, MethodType.methodType(boolean.class));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
