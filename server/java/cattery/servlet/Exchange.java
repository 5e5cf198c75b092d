package cattery.servlet;

import java.io.IOException;

/**
 * The host's side of a request, by id. Once the request has ended its id finds nothing, and every
 * call but {@link #abort} and {@link #release} throws.
 */
final class Exchange {
  private Exchange() {}

  /** Waits for some of the body; -1 is its end. */
  static native int read(long id, byte[] into, int offset, int length) throws IOException;

  static native int available(long id);

  /**
   * Sends a piece of the response. {@code head} comes with the first piece, and is null afterwards.
   */
  static native void send(long id, byte[] head, byte[] data, int offset, int length, boolean last)
      throws IOException;

  /** Sends a piece of a file as the whole response, without waiting for the client. */
  static native void sendFile(long id, byte[] head, String file, long offset, long length)
      throws IOException;

  /** Cuts the connection, so that the client can tell that the response is not whole. */
  static native void abort(long id);

  /** Ends a request that outlived the host's call. */
  static native void release(long id);

  static native byte[] peer(long id);

  /** Names and values, in turn. */
  static native byte[] cookies(long id);

  /** Has {@link #readParts} take this body in place of the client's. */
  static native void replay(long id, String contentType, byte[] body);

  /** Reads the rest of the body as multipart/form-data. */
  static native byte[] readParts(
      long id, String folder, long maxFile, long maxRequest, int threshold, int maxForm)
      throws IOException;
}
