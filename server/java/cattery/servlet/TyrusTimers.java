package cattery.servlet;

import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs Tyrus's tasks on the generation's own threads. The superclass never starts one. */
final class TyrusTimers extends ScheduledThreadPoolExecutor {
  private final Background background;

  TyrusTimers(Background background) {
    super(0);
    this.background = background;
  }

  @Override
  public void execute(Runnable task) {
    background.execute(task);
  }

  /** Tyrus sets the idle timer at each message even if there is no timeout, and copes with null. */
  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return delay > 0 ? background.schedule(() -> execute(task), unit.toMillis(delay)) : null;
  }
}
