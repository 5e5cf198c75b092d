package cattery.servlet;

import cattery.naming.Scope;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A generation's own threads. They start when there is work and end when there is none, so an idle
 * app has none. Any thread may use it.
 */
final class Background {
  private static final int MAX_WORKERS = 200;
  private static final int MAX_STAND_INS = 2000;
  private static final long IDLE_SECONDS = 10;
  private static final long GRACE_SECONDS = 2;
  private static final Runnable NOTHING = () -> {};

  private final class Worker extends Thread {
    Worker(Runnable task, String name) {
      super(null, task, name, 0, false);
    }

    @Override
    public void run() {
      Host.dedicateThread(app.log().app());
      super.run();
    }

    Background pool() {
      return Background.this;
    }
  }

  private final Application app;
  private final AtomicInteger waitingForClients = new AtomicInteger();
  private final Upgrades upgrades = new Upgrades();
  private final ThreadPoolExecutor workers;
  private final ScheduledThreadPoolExecutor timer;

  Background(Application app) {
    this.app = app;
    Handover queue = new Handover();
    workers =
        new ThreadPoolExecutor(
            0,
            MAX_WORKERS,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            queue,
            threads("async"),
            (task, pool) -> {
              if (!pool.isShutdown() && task != NOTHING) {
                queue.put(task);
                addStandIn();
              }
            });
    timer =
        new ScheduledThreadPoolExecutor(
            1, threads("timer"), new ThreadPoolExecutor.DiscardPolicy());
    timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Runs {@code task} inside the app, unless that has stopped. */
  void execute(Runnable task) {
    workers.execute(() -> app.inside(() -> app.log().attempt(task, "run", task::run)));
  }

  /** All tasks share one thread, so {@code task} calls nothing of the app's. */
  ScheduledFuture<?> schedule(Runnable task, long millis) {
    return timer.schedule(task, millis, TimeUnit.MILLISECONDS);
  }

  /**
   * Until {@link #stepBack}, the calling thread may wait for a client, and so is not counted if it
   * is a worker.
   */
  static void stepAside() {
    if (Thread.currentThread() instanceof Worker worker) {
      Background own = worker.pool();
      own.waitingForClients.incrementAndGet();
      if (!own.workers.getQueue().isEmpty()) {
        own.addStandIn();
      }
    }
  }

  static void stepBack() {
    if (Thread.currentThread() instanceof Worker worker) {
      Background own = worker.pool();
      int allowed = allowedWith(own.waitingForClients.decrementAndGet());
      if (own.workers.getMaximumPoolSize() > allowed) {
        own.workers.setMaximumPoolSize(allowed);
      }
    }
  }

  private static int allowedWith(int waiting) {
    return MAX_WORKERS + Math.max(0, Math.min(waiting, MAX_STAND_INS));
  }

  private void addStandIn() {
    int allowed = allowedWith(waitingForClients.get());
    if (allowed > MAX_WORKERS && workers.getPoolSize() < allowed) {
      workers.setMaximumPoolSize(allowed);
      workers.execute(NOTHING); // Its thread goes on with the queue.
    }
  }

  /** The connections that live on these threads. */
  Upgrades upgrades() {
    return upgrades;
  }

  /** Lets running tasks end, then interrupts them. */
  void stop() {
    upgrades.retire(false);
    timer.shutdownNow();
    workers.shutdown();
    if (!ended(workers)) {
      workers.shutdownNow();
    }
    if (!ended(workers) || !ended(timer)) {
      app.log().error("An async task is still running, although it was interrupted", null);
    }
  }

  private static boolean ended(ExecutorService pool) {
    try {
      return pool.awaitTermination(GRACE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private ThreadFactory threads(String role) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      String name = "cattery-" + role + "-" + app.log().app() + "-" + count.incrementAndGet();
      // Another app's request may be the one that needs it.
      Thread thread = new Scope(null).call(() -> new Worker(task, name));
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      return thread;
    };
  }
}
