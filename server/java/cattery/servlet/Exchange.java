package cattery.servlet;

import java.io.IOException;

/**
 * The host's side of a request, by id. Once the request has ended its id finds nothing: the calls
 * that read, send or describe it throw, and it counts as ready.
 */
final class Exchange {
  private Exchange() {}

  /** Waits for some of the body; -1 is its end. */
  static int read(long id, byte[] into, int offset, int length) throws IOException {
    try {
      Background.stepAside();
      return take(id, into, offset, length);
    } finally {
      Background.stepBack();
    }
  }

  private static native int take(long id, byte[] into, int offset, int length) throws IOException;

  static native int available(long id);

  /**
   * Sends a piece of the response. {@code head} comes with the first piece, and is null afterwards.
   * Unless it {@code waits}, the host keeps what the client does not take at once.
   */
  static void send(
      long id, byte[] head, byte[] data, int offset, int length, boolean last, boolean waits)
      throws IOException {
    try {
      Background.stepAside();
      put(id, head, data, offset, length, last, waits);
    } finally {
      Background.stepBack();
    }
  }

  private static native void put(
      long id, byte[] head, byte[] data, int offset, int length, boolean last, boolean waits)
      throws IOException;

  /** Sends a piece of a file as the whole response, without waiting for the client. */
  static native void sendFile(long id, byte[] head, String file, long offset, long length)
      throws IOException;

  /** Sends an interim response, unless the client has gone. */
  static native void inform(long id, byte[] head);

  /** Sends a 101. From then on, reads and sends are the connection's own bytes. */
  static native void upgrade(long id, byte[] head) throws IOException;

  /** Whether a read would return at once, or else whether all that was sent has gone out. */
  static native boolean isReady(long id, boolean toWrite);

  /**
   * Runs {@code callback} once, when {@link #isReady} may have come to hold. That is on a thread of
   * the host's, which must neither wait nor enter the app. False if the request has ended.
   */
  static native boolean whenReady(long id, boolean toWrite, Runnable callback);

  /** Null until all of the body has been read. */
  static native byte[] trailers(long id);

  /** For the last piece, if the head has announced them. */
  static native void setTrailers(long id, byte[] fields);

  /** Cuts the connection, so that the client can tell that the response is not whole. */
  static native void abort(long id);

  /** For the access log. */
  static native void nameUser(long id, String user);

  /** Ends a request that outlived the host's call. */
  static native void release(long id);

  static native byte[] peer(long id);

  /** Null on a plain connection. */
  static native byte[] tls(long id);

  /** Names and values, in turn. */
  static native byte[] cookies(long id);

  /** Has {@link #readParts} take this body in place of the client's. */
  static native void replay(long id, String contentType, byte[] body);

  /** Reads the rest of the body as multipart/form-data. */
  static native byte[] readParts(
      long id,
      String folder,
      long maxFile,
      long maxRequest,
      int threshold,
      int maxForm,
      int maxParts,
      int maxHead)
      throws IOException;
}
