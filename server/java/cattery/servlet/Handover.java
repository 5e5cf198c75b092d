package cattery.servlet;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * The queue of a pool without core threads. It takes an offer only if a worker is idle, which makes
 * the pool grow before it queues. A LinkedTransferQueue would do that too, but on JDK 17 its idle
 * workers can spin for good.
 */
final class Handover extends LinkedBlockingQueue<Runnable> {
  private static final long serialVersionUID = 1;

  private int idle;

  @Override
  public synchronized boolean offer(Runnable task) {
    if (idle <= size()) {
      return false;
    }
    put(task);
    return true;
  }

  @Override
  public synchronized void put(Runnable task) {
    super.offer(task);
    notify();
  }

  @Override
  public synchronized Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
    long left = unit.toNanos(timeout);
    long deadline = System.nanoTime() + left;
    idle++;
    try {
      while (isEmpty() && left > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
        left = deadline - System.nanoTime();
      }
      return poll();
    } finally {
      idle--;
    }
  }
}
