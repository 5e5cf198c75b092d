package cattery.servlet;

/** Writes to the server's log in an app's name. */
record AppLog(String app) {
  /** Code of the app's whose failure must not stop what comes after it. */
  interface Step {
    void run() throws Exception;
  }

  void info(String message) {
    Host.log(Host.INFO, app, message);
  }

  void warn(String message) {
    Host.log(Host.WARNING, app, message);
  }

  /** {@code failure} may be null. */
  void error(String message, Throwable failure) {
    Host.log(
        Host.ERROR, app, message + (failure == null ? "" : "\n" + Failures.stackTrace(failure)));
  }

  /** Runs a callback of {@code owner}, and logs what it throws. */
  void attempt(Object owner, String callback, Step step) {
    try {
      step.run();
    } catch (Throwable failure) {
      error(owner.getClass().getName() + " failed in " + callback, failure);
    }
  }
}
