package cattery.servlet;

/** The shared sessions that one request has taken, in any app, and has to save. */
final class Holds {
  private record Hold(Session session, int refusals, Hold earlier) {}

  private volatile Hold latest;

  /** {@code session} may be null. */
  void add(Session session) {
    if (session != null && session.app().sessions().areShared()) {
      synchronized (this) {
        latest = new Hold(session, session.refusals(), latest);
      }
    }
  }

  void save() {
    for (Hold next = latest; next != null; next = next.earlier) {
      Hold hold = next;
      hold.session.app().stepInside(() -> hold.session.save(hold.refusals));
    }
  }
}
