package cattery.servlet;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Lays values out for the host, so that many of them cross as one array. */
final class Packer {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  Packer number(int value) {
    out.writeBytes(
        ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder()).putInt(value).array());
    return this;
  }

  Packer bytes(byte[] value) {
    number(value.length);
    out.writeBytes(value);
    return this;
  }

  Packer text(String value) {
    return bytes(value.getBytes(StandardCharsets.UTF_8));
  }

  byte[] toBytes() {
    return out.toByteArray();
  }
}
