package cattery.servlet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads the values that the host's Packer wrote, in their order. */
final class Unpacker {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final byte[] bytes;
  private int position;

  Unpacker(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean hasMore() {
    return position < bytes.length;
  }

  int nextInt() {
    return (int) INT.get(bytes, advance(Integer.BYTES));
  }

  long nextLong() {
    return (long) LONG.get(bytes, advance(Long.BYTES));
  }

  boolean nextBoolean() {
    return nextInt() != 0;
  }

  String nextText() {
    int length = nextInt();
    return length == 0 ? "" : new String(bytes, advance(length), length, StandardCharsets.UTF_8);
  }

  byte[] nextBytes() {
    int length = nextInt();
    int start = advance(length);
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  HeaderBlock nextHeaders(Charset charset) {
    int length = nextInt();
    int start = advance(length);
    return new HeaderBlock(bytes, start, start + length, charset);
  }

  private int advance(int length) {
    position += length;
    return position - length;
  }
}
