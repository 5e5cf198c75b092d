package cattery.servlet;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What one of the server's threads lends to each response in turn. New arrays would be cold in the
 * processor's cache, which costs more than filling them.
 *
 * <p>Only that thread adds text, and takes no lock for it. Any thread that holds the response's
 * lock may take the text out.
 */
final class ResponseBuffers {
  static final int SIZE = 8192;
  static final int MOST_BYTES_PER_CHAR = 3;
  private static final ThreadLocal<ResponseBuffers> OF_THREAD =
      ThreadLocal.withInitial(ResponseBuffers::new);

  final byte[] bytes = new byte[SIZE];
  private final Thread thread = Thread.currentThread();
  private final char[] chars = new char[SIZE / MOST_BYTES_PER_CHAR];
  private final AtomicInteger added = new AtomicInteger();
  private int taken;
  private Charset charset;
  private CharsetEncoder encoder;
  private boolean lent;

  /** Null if an earlier response has not given them back. */
  static ResponseBuffers borrow() {
    ResponseBuffers own = OF_THREAD.get();
    if (own.lent) {
      return null;
    }
    own.lent = true;
    return own;
  }

  boolean isOfThisThread() {
    return thread == Thread.currentThread();
  }

  void giveBack() {
    dropText();
    lent = false;
  }

  /** Adds both or, if all the text might then take more than {@code room} bytes, neither. */
  boolean addText(String text, String ending, Charset textCharset, int room) {
    int start = added.getPlain();
    if (text.length() > room / MOST_BYTES_PER_CHAR - start - ending.length()) {
      return false;
    }
    if (charset != textCharset) {
      charset = textCharset;
    }
    text.getChars(0, text.length(), chars, start);
    int end = start + text.length();
    for (int i = 0; i < ending.length(); i++) {
      chars[end++] = ending.charAt(i);
    }
    added.setRelease(end);
    return true;
  }

  int waitingChars() {
    return added.getAcquire() - taken;
  }

  void dropText() {
    take(waitingChars());
  }

  /** Moves that many chars to {@code into}, and returns how many bytes they have made. */
  int encodeText(int count, byte[] into, int offset) {
    if (encoder == null || encoder.charset() != charset) {
      encoder =
          charset
              .newEncoder()
              .onMalformedInput(CodingErrorAction.REPLACE)
              .onUnmappableCharacter(CodingErrorAction.REPLACE);
    }
    ByteBuffer out = ByteBuffer.wrap(into, offset, into.length - offset);
    encoder.reset().encode(CharBuffer.wrap(chars, taken, count), out, true);
    take(count);
    return out.position() - offset;
  }

  private void take(int count) {
    taken += count;
    if (isOfThisThread()) {
      taken = 0;
      added.setPlain(0);
    }
  }
}
