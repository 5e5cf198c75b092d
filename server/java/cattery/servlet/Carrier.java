package cattery.servlet;

import java.io.IOException;

/** What a stream belongs to: a request, or the connection that one was upgraded to. */
interface Carrier {
  /** The exchange's. */
  long id();

  boolean hasEnded();

  void connectionFailed(IOException failure);

  /** A stream has been closed, or has had all that the client will send. */
  default void streamEnded() {}

  /** Throws IllegalStateException if the streams cannot be given listeners now. */
  Callbacks callbacks();
}
