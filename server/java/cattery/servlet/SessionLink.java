package cattery.servlet;

import cattery.servlet.Ledger.Cause;
import cattery.servlet.SessionCodec.Copy;
import jakarta.servlet.http.HttpSessionActivationListener;
import jakarta.servlet.http.HttpSessionEvent;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;

/**
 * Keeps one generation's copy of a session in step with the ledger, for as long as another
 * generation or server may have a copy too. Any thread that is inside the app may use it.
 */
final class SessionLink {
  private static final long PATIENCE_SECONDS = 1;

  private final Application app;
  private final Session session;
  private final Attributes attributes;
  private final SessionCodec codec;
  private final long seat;
  private final long key;

  /** Held while the app's code reads or writes streams. Never held in a call to another copy. */
  private final ReentrantLock lock = new ReentrantLock();

  /** Each attribute as it was when last in step, which shows a change that was made in place. */
  private final Map<String, byte[]> known = new ConcurrentHashMap<>();

  private final Set<String> written = ConcurrentHashMap.newKeySet();

  /** No request has used this copy since its attributes were passivated. */
  private boolean passive;

  /** Of a shared session: it may have a change that no one is about to store. */
  private volatile boolean owesSave;

  /** The lock's owner is in the ledger, where no wait is endless. */
  private volatile boolean merging;

  SessionLink(Application app, Session session, long key, boolean passive) {
    this.app = app;
    this.session = session;
    this.key = key;
    this.passive = passive;
    attributes = session.attributes();
    seat = app.sessions().seat();
    codec = new SessionCodec(seat, app.loader());
  }

  long key() {
    return key;
  }

  boolean hasMoved(String name) {
    return known.containsKey(name);
  }

  /** What a listener sets as its attribute moves is no request's change. */
  void noteWrite(String name, boolean isAnotherObject) {
    if (lock.isHeldByCurrentThread()) {
      return;
    }
    if (isAnotherObject) {
      written.add(name);
    }
    owesSave = app.sessions().areShared();
    if (session.users() == 0) {
      save(); // No request's end would: a WebSocket or a timer has kept the session.
    }
  }

  /** It waits for the store, but not for a monitor that the caller may hold: see refresh(). */
  void save() {
    if (!app.sessions().areShared()) {
      return;
    }
    owesSave = true;
    while (!lockPatiently()) {
      if (!merging || Thread.currentThread().isInterrupted()) {
        return;
      }
    }
    try {
      locked(() -> publish(false));
    } finally {
      lock.unlock();
    }
  }

  private boolean lockPatiently() {
    try {
      return lock.tryLock() || lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Brings in all that other generations have done so far, and activates the copy. */
  void catchUp() {
    Ledger.gather(seat, key);
    locked(() -> update(passive || session.users() <= 1));
  }

  /** Brings in what their finished requests did while this copy was in use. */
  void refresh() {
    // The caller may hold a monitor that the lock's owner needs for writing an attribute.
    if (lock.isHeldByCurrentThread() || !lockPatiently()) {
      return;
    }
    try {
      if (!passive) {
        update(false);
      }
    } finally {
      lock.unlock();
    }
  }

  /** A request is done with the session. */
  void exit() {
    if (Ledger.exit(seat, key) || owesSave) {
      publishIfPossible(false);
    }
  }

  /** Objects that a request is working with are not passivated under it. */
  void lend() {
    publishIfPossible(session.users() == 0);
  }

  void handOver() {
    publishIfPossible(true);
  }

  private void publishIfPossible(boolean passivate) {
    try {
      locked(() -> publish(passivate));
    } catch (StoreDown down) {
      // The requests that hold the session hear of it when they save.
    }
  }

  private void locked(Runnable work) {
    lock.lock();
    try {
      if (session.isLinkedBy(this)) {
        work.run();
      }
    } finally {
      lock.unlock();
    }
  }

  /** {@code unheld} says that no request can be holding one of the attributes. */
  private void update(boolean unheld) {
    Set<String> fresh = new HashSet<>();
    if (Ledger.standing(seat, key) == Ledger.BEHIND) {
      // Of a shared one that no request holds, the changes are saved and the rest is outdated.
      if (!unheld || !app.sessions().areShared() || owesSave) {
        publish(false);
      }
      Unpacker news = session.pull(this);
      while (news != null && news.hasMore()) {
        takeGroup(news, unheld, fresh);
      }
    }
    if (fresh.isEmpty() && !passive) {
      session.takeOver(this);
      return;
    }
    Map<String, Object> activated = attributes.snapshot();
    if (!passive) {
      activated.keySet().retainAll(fresh);
    }
    passive = false;
    tell(
        activated.values(),
        "sessionDidActivate",
        HttpSessionActivationListener::sessionDidActivate);
    if (!session.takeOver(this)) {
      // Not the bytes that came, since an object that was read seldom writes the same ones.
      activated.keySet().retainAll(known.keySet());
      codec.write(activated, false).forEach((name, copy) -> known.put(name, copy.bytes()));
    }
  }

  private void takeGroup(Unpacker news, boolean unheld, Set<String> fresh) {
    Map<?, ?> bundle = codec.readBundle(news.nextBytes());
    for (int count = news.nextInt(); count > 0; count--) {
      String name = news.nextText();
      Cause cause = Cause.values()[news.nextInt()];
      byte[] bytes = news.nextBytes();
      Object value = bundle.get(name);
      // Replacing an object loses what a request that holds it does next. Only a change is worth
      // it.
      boolean wanted =
          switch (cause) {
            case REQUEST -> true;
            case PASSIVATION -> unheld || !known.containsKey(name);
            case COMPANY -> unheld && value != null;
          };
      if (!wanted || written.contains(name)) {
        continue;
      }
      if (value == null && bytes.length > 0) {
        value = codec.read(name, bytes);
      }
      attributes.swap(name, value);
      if (value == null) {
        known.remove(name);
      } else {
        known.put(name, SessionCodec.NOTHING);
        fresh.add(name);
      }
    }
  }

  private void publish(boolean passivate) {
    owesSave = false;
    if (passive && written.isEmpty()) {
      return;
    }
    Map<String, Cause> causes = new HashMap<>();
    for (String name : written) {
      written.remove(name);
      causes.put(name, Cause.REQUEST);
    }
    Map<String, Object> values = attributes.snapshot();
    boolean tells =
        passivate
            && !passive
            && values.values().stream().anyMatch(HttpSessionActivationListener.class::isInstance);
    Map<String, Copy> copies = codec.write(values, !tells);
    boolean saved = passivate && app.sessions().areShared() && session.users() == 0;
    noteChanges(copies, saved ? Cause.PASSIVATION : Cause.REQUEST, causes);
    if (tells) {
      tell(
          values.values(),
          "sessionWillPassivate",
          HttpSessionActivationListener::sessionWillPassivate);
      copies = codec.write(attributes.snapshot(), true);
      noteChanges(copies, Cause.PASSIVATION, causes);
    }
    if (passivate) {
      passive = true;
      for (String name : known.keySet()) {
        if (!copies.containsKey(name)) {
          causes.putIfAbsent(name, Cause.PASSIVATION); // Better none than an outdated one.
        }
      }
    }
    if (causes.isEmpty()) {
      return;
    }
    byte[] changes = pack(copies, causes);
    merging = true;
    try {
      session.storing(() -> Ledger.merge(seat, key, changes));
    } finally {
      merging = false;
    }
  }

  private void noteChanges(Map<String, Copy> copies, Cause cause, Map<String, Cause> causes) {
    copies.forEach(
        (name, copy) -> {
          if (!Arrays.equals(known.put(name, copy.bytes()), copy.bytes())) {
            causes.putIfAbsent(name, cause);
          }
        });
  }

  private byte[] pack(Map<String, Copy> copies, Map<String, Cause> causes) {
    Packer out = new Packer();
    for (Set<String> group : SessionCodec.groups(copies)) {
      if (group.stream().anyMatch(causes::containsKey)) {
        out.bytes(SessionCodec.writeBundle(group, copies)).number(group.size());
        for (String name : group) {
          Cause cause = causes.getOrDefault(name, Cause.COMPANY);
          out.text(name).number(cause.ordinal()).bytes(copies.get(name).bytes());
        }
      }
    }
    causes.forEach(
        (name, cause) -> {
          if (!copies.containsKey(name)) {
            known.remove(name);
            out.bytes(SessionCodec.NOTHING).number(1);
            out.text(name).number(cause.ordinal()).bytes(SessionCodec.NOTHING);
          }
        });
    return out.toBytes();
  }

  private void tell(
      Collection<Object> values,
      String name,
      BiConsumer<HttpSessionActivationListener, HttpSessionEvent> callback) {
    HttpSessionEvent event = new HttpSessionEvent(session);
    for (Object value : values) {
      if (value instanceof HttpSessionActivationListener listener) {
        app.log().attempt(listener, name, () -> callback.accept(listener, event));
      }
    }
  }
}
