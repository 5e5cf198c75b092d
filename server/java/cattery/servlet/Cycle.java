package cattery.servlet;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.UnavailableException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Objects;

/**
 * One request, from the host's call to the end of its response, however many threads that takes.
 */
final class Cycle implements Carrier {
  private final Application app;
  private final long id;
  private final Head head;
  private final Route route;
  private final Request request;
  private final Response response;
  private volatile Async async;
  private volatile boolean ended;
  private volatile IOException connectionFailure;
  private volatile StoreDown unsaved;
  private Holder<?> asyncObstacle;
  private boolean showingError;
  private Upgraded successor;

  Cycle(Application app, long id, Head head, Route route) {
    this.app = app;
    this.id = id;
    this.head = head;
    this.route = route;
    request = new Request(this, head, route);
    response = new Response(this);
  }

  Application app() {
    return app;
  }

  @Override
  public long id() {
    return id;
  }

  Request request() {
    return request;
  }

  Response response() {
    return response;
  }

  /** Null until startAsync() is called. */
  Async async() {
    return async;
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  void requireLive() {
    if (ended) {
      throw Failures.ended();
    }
  }

  /** The filter or servlet in whose scope the request is, and which does not support async. */
  Holder<?> asyncObstacle() {
    return asyncObstacle;
  }

  void setAsyncObstacle(Holder<?> obstacle) {
    asyncObstacle = obstacle;
  }

  /** Returns whether the exchange is done with. If not, it is released when it is. */
  boolean begin() {
    response.body().borrowBuffers();
    try {
      return attend(true);
    } finally {
      response.body().returnBuffers();
    }
  }

  void resume() {
    boolean over = true;
    try {
      over = attend(false);
    } finally {
      if (over) {
        Exchange.release(id);
      }
    }
  }

  AsyncContext startAsync(ServletRequest request, ServletResponse response, boolean supplied) {
    requireLive();
    if (asyncObstacle != null) {
      throw new IllegalStateException(
          asyncObstacle
              + " does not support async. Set async-supported on the servlet and all its filters");
    }
    if (showingError || this.response.body().isClosed()) {
      throw new IllegalStateException(
          "Cannot call startAsync() "
              + (showingError ? "on an error page" : "on a closed response"));
    }
    if (async == null) {
      this.response.body().returnBuffers(); // While no other thread can be holding its lock.
      async = new Async(this);
      app.asyncCycles().add(this);
    }
    Dispatch from = supplied ? this.request.dispatch() : this.request.dispatch().byContainer();
    String uri =
        supplied && request instanceof HttpServletRequest http ? http.getRequestURI() : from.uri();
    async.open(request, response, from.pathApp(), from.pathApp().pathWithin(uri));
    return async;
  }

  /**
   * From now on the request has this method, these fields and this body. Its URI, query, route and
   * cookies stay. Only before the chain has begun.
   */
  void replay(String method, HeaderBlock headers, byte[] body) {
    Exchange.replay(id, Objects.requireNonNullElse(headers.first("Content-Type"), ""), body);
    request.replay(head.with(method, headers, body.length), body);
  }

  @Override
  public Callbacks callbacks() {
    if (async == null || !async.isStarted()) {
      throw new IllegalStateException(
          "A stream takes a listener only after startAsync(), or on an upgraded connection");
    }
    return async.callbacks();
  }

  void requireUpgradable() throws ServletException {
    requireLive();
    if (head.version() != Head.Version.HTTP_1_1) {
      throw new ServletException(
          "Only HTTP/1.1 can be upgraded, and this is " + head.version().text);
    }
    if (request.dispatch().app() != app) {
      // The connection would belong to one app and run the other's code, past that one's end.
      throw new ServletException(
          "Cannot upgrade a request that another app has dispatched. Connect to this app directly");
    }
    if (successor != null || response.isCommitted()) {
      throw new IllegalStateException("Cannot upgrade twice, or after the response is committed");
    }
  }

  /** {@code next} gets the connection when the request ends, if the response is still a 101. */
  void upgradeTo(Upgraded next) {
    successor = next;
    response.setStatus(HttpServletResponse.SC_SWITCHING_PROTOCOLS);
  }

  boolean isUpgrading() {
    return successor != null && response.getStatus() == HttpServletResponse.SC_SWITCHING_PROTOCOLS;
  }

  @Override
  public void connectionFailed(IOException failure) {
    connectionFailure = failure;
    if (async != null) {
      async.fail(failure);
    }
  }

  /**
   * Before the client can act on the response, since its next request may reach another server.
   * Once this has failed, only an error can go out.
   */
  void saveSessions() {
    if (ended) {
      return;
    }
    try {
      if (unsaved == null) {
        request.saveSessions();
      }
    } catch (StoreDown down) {
      unsaved = down;
    }
    if (unsaved != null && response.getStatus() < HttpServletResponse.SC_INTERNAL_SERVER_ERROR) {
      throw unsaved;
    }
  }

  /** Leaves out what is the client's doing, so that no client can fill the log. */
  void log(Throwable failure) {
    if (Failures.chain(failure).stream()
        .noneMatch(
            t -> t == connectionFailure || t instanceof BadRequest || t instanceof Unavailable)) {
      app.log().error(head.method() + " " + head.uri().split(";", 2)[0] + " failed", failure);
    }
  }

  private boolean attend(boolean first) {
    try {
      if (first) {
        dispatchFirst();
      }
      if (async != null && keepsWaiting()) {
        return false;
      }
      conclude();
    } catch (RuntimeException | Error unrecovered) {
      response.body().abort();
      end();
      throw unrecovered;
    }
    end();
    return successor == null || !handOver();
  }

  private boolean handOver() {
    if (!response.body().hasSwitched()) {
      successor.cancel();
      return false;
    }
    successor.start();
    return true;
  }

  private boolean keepsWaiting() {
    while (true) {
      switch (async.next()) {
        case WAIT -> {
          return true;
        }
        case END -> {
          return false;
        }
        case FAIL -> fail(async.failure());
        case CALL_BACK -> callBack();
        case TIME_OUT -> timeOut();
        case DISPATCH -> dispatchAgain();
      }
    }
  }

  private void dispatchFirst() {
    try {
      if (app.sessions().mayHaveAny()) {
        request.tracker(); // Any request of a session's counts as an access.
      }
      app.listeners().requestInitialized(request);
      if (route.hidden()) {
        response.sendError(HttpServletResponse.SC_NOT_FOUND);
      } else if (app.security().admits(this)) {
        new Chain(this, route.filters(), route.servlet()).doFilter(request, response);
      }
    } catch (Throwable failure) {
      log(failure);
      recover(failure);
    }
  }

  private void dispatchAgain() {
    try {
      async.runDispatch();
    } catch (Throwable failure) {
      log(failure);
      recover(failure);
    }
  }

  private void callBack() {
    Throwable thrown = async.callbacks().runNext();
    if (thrown != null) {
      log(thrown);
      fail(thrown);
    }
  }

  /** A stream's listener hears of it first, and may answer it. */
  private void fail(Throwable failure) {
    if (!async.tellStreams()) {
      recover(failure);
    }
  }

  private void timeOut() {
    if (!async.tellTimeout()) {
      // A stream that the app had begun just ends, as its timeout intends.
      if (!response.body().headSent()) {
        showError(HttpServletResponse.SC_INTERNAL_SERVER_ERROR, null, null);
      }
      async.completeIfOpen();
    }
  }

  private void recover(Throwable failure) {
    if (async != null) {
      response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
      if (async.tellError(failure)) {
        return;
      }
    }
    answer(failure);
    if (async != null) {
      async.completeIfOpen();
    }
  }

  private void answer(Throwable failure) {
    if (response.body().headSent()) {
      response.body().abort();
    } else {
      showFailure(failure);
    }
  }

  private void showFailure(Throwable failure) {
    int status = HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
    String message = null;
    response.reopen(status);
    for (Throwable cause : Failures.chain(failure)) {
      if (cause instanceof BadRequest bad) {
        status = bad.status();
        message = bad.getMessage();
      } else if (cause == connectionFailure) {
        status =
            cause instanceof SocketTimeoutException
                ? HttpServletResponse.SC_REQUEST_TIMEOUT
                : HttpServletResponse.SC_BAD_REQUEST;
        message = cause.getMessage();
      } else if (cause instanceof UnavailableException unavailable) {
        status = Unavailable.announce(unavailable, response);
      }
    }
    showError(status, message, failure);
  }

  private void showError(int status, String message, Throwable failure) {
    if (async != null) {
      async.callbacks().clear(); // A page writes without asking isReady().
    }
    showingError = true;
    try {
      app.errorPages().show(this, status, message, failure);
    } catch (StoreDown down) {
      answer(down); // That is a 503, which goes out even so.
    } finally {
      showingError = false;
    }
  }

  /** The last that the app's code hears of the request. */
  private void conclude() {
    if (response.hasError()) {
      showError(response.getStatus(), response.errorMessage(), null);
    }
    if (response.getTrailerFields() != null) {
      response.body().passTrailers();
    }
    if (async != null) {
      async.tellComplete();
    }
    app.listeners().requestDestroyed(request);
    try {
      saveSessions();
    } catch (StoreDown down) {
      answer(down);
    }
  }

  private void end() {
    ended = true;
    if (async != null) {
      app.asyncCycles().remove(this);
    }
    request.release();
    try {
      response.body().finish();
    } catch (IOException clientGone) {
      // There is no one left to tell.
    }
  }
}
