package cattery.servlet;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;

/**
 * The async side of a request. Any thread may say what is to happen next; one container thread at a
 * time attends to the request and does it, asking {@link #next} until the answer is to wait or end.
 */
public final class Async implements AsyncContext {
  enum Step {
    WAIT,
    FAIL,
    TIME_OUT,
    CALL_BACK,
    DISPATCH,
    END
  }

  private enum State {
    DISPATCHED,
    OPEN,
    DISPATCH_ASKED,
    COMPLETE_ASKED,
    COMPLETE
  }

  private interface Callback {
    void call(AsyncListener listener, AsyncEvent event) throws IOException;
  }

  private record Subscription(
      AsyncListener listener, ServletRequest request, ServletResponse response) {}

  private static final long DEFAULT_TIMEOUT_MILLIS = 30_000;

  private final Cycle cycle;
  private final Object lock = new Object();
  private final Callbacks callbacks = new Callbacks(this::wake);
  private volatile List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
  private volatile ServletRequest request;
  private volatile ServletResponse response;
  private volatile long timeout;
  private State state = State.DISPATCHED;
  private boolean inStartingDispatch;
  private boolean attended = true;
  private long rounds;
  private Future<?> timer;
  private boolean timedOut;
  private Throwable failure;
  private Application defaultApp;
  private String defaultPath;
  private Dispatcher target;

  /** The one that shows an error page. Another's late dispatch would add its output to the page. */
  private Thread errorThread;

  Async(Cycle cycle) {
    this.cycle = cycle;
  }

  /** {@code path} in {@code app} is where dispatch() will go. */
  void open(ServletRequest request, ServletResponse response, Application app, String path) {
    List<Subscription> earlier;
    synchronized (lock) {
      if (state != State.DISPATCHED) {
        throw new IllegalStateException("startAsync() can be called only once in a dispatch");
      }
      state = State.OPEN;
      inStartingDispatch = true;
      timedOut = false;
      rounds++;
      timeout = DEFAULT_TIMEOUT_MILLIS;
      this.request = request;
      this.response = response;
      defaultApp = app;
      defaultPath = path;
      earlier = subscriptions;
      subscriptions = new CopyOnWriteArrayList<>();
    }
    tell(earlier, "onStartAsync", AsyncListener::onStartAsync, null);
  }

  /** complete() and dispatch() take effect only once the dispatch that started it has returned. */
  boolean isStarted() {
    synchronized (lock) {
      return state == State.OPEN || inStartingDispatch;
    }
  }

  /** Has the attending thread tell the listeners, unless the app has already moved on. */
  void fail(Throwable cause) {
    synchronized (lock) {
      if (state == State.OPEN && failure == null) {
        failure = cause;
        wake();
      }
    }
  }

  Step next() {
    synchronized (lock) {
      setTimer();
      inStartingDispatch = false;
      errorThread = null;
      if (state == State.DISPATCH_ASKED) {
        state = State.DISPATCHED;
        failure = null;
        callbacks.clear();
        return Step.DISPATCH;
      } else if (state != State.OPEN) {
        state = State.COMPLETE;
        return Step.END;
      } else if (failure != null) {
        return Step.FAIL;
      } else if (timedOut) {
        return Step.TIME_OUT;
      } else if (callbacks.isDue()) {
        return Step.CALL_BACK;
      }
      attended = false;
      return Step.WAIT;
    }
  }

  /** The timeout runs from the end of the starting dispatch, whatever the streams do meanwhile. */
  private void setTimer() {
    if (state != State.OPEN && timer != null) {
      timer.cancel(false);
      timer = null;
    } else if (state == State.OPEN && inStartingDispatch && timeout > 0) {
      long round = rounds;
      timer = cycle.app().background().schedule(() -> timeOut(round), timeout);
    }
  }

  Callbacks callbacks() {
    return callbacks;
  }

  /** Returns whether the listener of a stream that has failed dealt with it. */
  boolean tellStreams() {
    boolean told = callbacks.fail(cycle.app().log());
    synchronized (lock) {
      return told && state != State.OPEN;
    }
  }

  Throwable failure() {
    synchronized (lock) {
      return failure;
    }
  }

  void runDispatch() throws ServletException, IOException {
    target.async(request, response);
  }

  /** Returns whether a listener dealt with it, by completing or dispatching. */
  boolean tellTimeout() {
    tell(subscriptions, "onTimeout", AsyncListener::onTimeout, null);
    return wasAnswered();
  }

  /** The same for a failure, which overrides what the failing dispatch had asked for. */
  boolean tellError(Throwable cause) {
    synchronized (lock) {
      state = State.OPEN;
      inStartingDispatch = false;
    }
    tell(subscriptions, "onError", AsyncListener::onError, cause);
    return wasAnswered();
  }

  void completeIfOpen() {
    synchronized (lock) {
      if (state == State.OPEN) {
        state = State.COMPLETE_ASKED;
      }
    }
  }

  void tellComplete() {
    tell(subscriptions, "onComplete", AsyncListener::onComplete, null);
  }

  private boolean wasAnswered() {
    synchronized (lock) {
      errorThread = state == State.OPEN ? Thread.currentThread() : null;
      return errorThread == null;
    }
  }

  private void timeOut(long round) {
    synchronized (lock) {
      if (round == rounds && state == State.OPEN) {
        timedOut = true;
        wake();
      }
    }
  }

  private void wake() {
    synchronized (lock) {
      if (!attended) {
        cycle.app().background().execute(cycle::resume); // It throws if memory is short.
        attended = true;
      }
    }
  }

  private void tell(List<Subscription> audience, String name, Callback callback, Throwable cause) {
    for (Subscription each : audience) {
      AsyncEvent event = new AsyncEvent(this, each.request, each.response, cause);
      cycle.app().log().attempt(each.listener, name, () -> callback.call(each.listener, event));
    }
  }

  private void requireStartingDispatch(String call) {
    synchronized (lock) {
      if (!inStartingDispatch) {
        throw new IllegalStateException(
            call + "() must be called before the dispatch that called startAsync() returns");
      }
    }
  }

  @Override
  public void complete() {
    synchronized (lock) {
      cycle.requireLive();
      if (state == State.DISPATCH_ASKED) {
        throw new IllegalStateException("Cannot call complete() after dispatch()");
      }
      completeIfOpen();
      wake();
    }
  }

  @Override
  public void dispatch() {
    synchronized (lock) {
      dispatch(defaultPath);
    }
  }

  @Override
  public void dispatch(ServletContext context, String path) {
    dispatch(Neighbours.appOf(context), path);
  }

  @Override
  public void dispatch(String path) {
    synchronized (lock) {
      dispatch(defaultApp, path);
    }
  }

  private void dispatch(Application app, String path) {
    synchronized (lock) {
      if (state != State.OPEN) {
        throw new IllegalStateException("The request has already been dispatched or completed");
      }
      if (errorThread != null && errorThread != Thread.currentThread()) {
        throw new IllegalStateException("The request has timed out or failed");
      }
      target = Dispatcher.toPath(app, path);
      if (target == null) {
        throw new IllegalArgumentException(
            "Cannot dispatch to " + path + ": no such path in the app");
      }
      state = State.DISPATCH_ASKED;
      wake();
    }
  }

  @Override
  public void start(Runnable task) {
    cycle.requireLive();
    cycle
        .app()
        .background()
        .execute(
            () -> {
              try {
                task.run();
              } catch (Throwable thrown) {
                cycle.log(thrown);
                fail(thrown);
              }
            });
  }

  @Override
  public ServletRequest getRequest() {
    cycle.requireLive();
    return request;
  }

  @Override
  public ServletResponse getResponse() {
    cycle.requireLive();
    return response;
  }

  @Override
  public boolean hasOriginalRequestAndResponse() {
    return getRequest() == cycle.request() && getResponse() == cycle.response();
  }

  @Override
  public void addListener(AsyncListener listener) {
    addListener(listener, null, null);
  }

  @Override
  public void addListener(
      AsyncListener listener, ServletRequest request, ServletResponse response) {
    // Later than the specification allows, but Tomcat takes it, and libraries rely on that.
    cycle.requireLive();
    subscriptions.add(new Subscription(listener, request, response));
  }

  @Override
  public <T extends AsyncListener> T createListener(Class<T> type) throws ServletException {
    return cycle.app().instances().make(type);
  }

  @Override
  public long getTimeout() {
    return timeout;
  }

  @Override
  public void setTimeout(long millis) {
    requireStartingDispatch("setTimeout");
    timeout = millis;
  }
}
