package cattery.servlet;

import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextAttributeEvent;
import jakarta.servlet.ServletContextAttributeListener;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletRequestAttributeEvent;
import jakarta.servlet.ServletRequestAttributeListener;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpSessionAttributeListener;
import jakarta.servlet.http.HttpSessionBindingEvent;
import jakarta.servlet.http.HttpSessionEvent;
import jakarta.servlet.http.HttpSessionIdListener;
import jakarta.servlet.http.HttpSessionListener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EventListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * An app's listeners: the declared ones, then those that its code added. An end is told in reverse.
 * A listener can fail the app's start or a request's; any other failure is only logged.
 */
final class Listeners {
  private static final List<Class<?>> KINDS =
      List.of(
          ServletContextListener.class,
          ServletContextAttributeListener.class,
          ServletRequestListener.class,
          ServletRequestAttributeListener.class,
          HttpSessionListener.class,
          HttpSessionAttributeListener.class,
          HttpSessionIdListener.class);

  record Entry(EventListener listener, Source source, boolean declared) {}

  private final AppLog log;
  private final Instances instances;
  private final List<Entry> entries = new CopyOnWriteArrayList<>();
  private final List<ServletContextListener> initialized = new ArrayList<>();

  /** Apart from the others, since each request asks for them. */
  private volatile List<ServletRequestListener> forRequests = List.of();

  private volatile List<ServletRequestAttributeListener> forRequestAttributes = List.of();

  Listeners(AppLog log, Instances instances) {
    this.log = log;
    this.instances = instances;
  }

  static void requireListener(Class<?> type) {
    if (KINDS.stream().noneMatch(kind -> kind.isAssignableFrom(type))) {
      throw new IllegalArgumentException(
          type.getName() + " implements none of the listener interfaces of the Servlet API");
    }
  }

  void add(Entry entry) {
    int declared = (int) entries.stream().filter(Entry::declared).count();
    entries.add(entry.declared ? declared : entries.size(), entry);
    forRequests = of(ServletRequestListener.class);
    forRequestAttributes = of(ServletRequestAttributeListener.class);
  }

  List<Entry> entries() {
    return entries;
  }

  boolean hearRequests() {
    return !forRequests.isEmpty();
  }

  void initialize(ServletContextListener listener, ServletContext context) {
    listener.contextInitialized(new ServletContextEvent(context));
    initialized.add(listener);
  }

  void stop(ServletContext context) {
    ServletContextEvent event = new ServletContextEvent(context);
    tell(reversed(initialized), "contextDestroyed", l -> l.contextDestroyed(event));
    reversed(entries).forEach(entry -> instances.dispose(entry.listener));
  }

  void requestInitialized(Request request) {
    if (hearRequests()) {
      ServletRequestEvent event = new ServletRequestEvent(request.getServletContext(), request);
      forRequests.forEach(l -> l.requestInitialized(event));
    }
  }

  void requestDestroyed(Request request) {
    if (hearRequests()) {
      ServletRequestEvent event = new ServletRequestEvent(request.getServletContext(), request);
      tell(reversed(forRequests), "requestDestroyed", l -> l.requestDestroyed(event));
    }
  }

  void sessionCreated(Session session) {
    HttpSessionEvent event = new HttpSessionEvent(session);
    tell(of(HttpSessionListener.class), "sessionCreated", l -> l.sessionCreated(event));
  }

  void sessionDestroyed(Session session) {
    HttpSessionEvent event = new HttpSessionEvent(session);
    tell(
        reversed(of(HttpSessionListener.class)),
        "sessionDestroyed",
        l -> l.sessionDestroyed(event));
  }

  void sessionIdChanged(Session session, String oldId) {
    HttpSessionEvent event = new HttpSessionEvent(session);
    tell(
        of(HttpSessionIdListener.class), "sessionIdChanged", l -> l.sessionIdChanged(event, oldId));
  }

  void attributeChanged(Context context, Attributes.Change change, String name, Object value) {
    tellChange(
        of(ServletContextAttributeListener.class),
        new ServletContextAttributeEvent(context, name, value),
        change.choose(
            ServletContextAttributeListener::attributeAdded,
            ServletContextAttributeListener::attributeReplaced,
            ServletContextAttributeListener::attributeRemoved));
  }

  void attributeChanged(Session session, Attributes.Change change, String name, Object value) {
    tellChange(
        of(HttpSessionAttributeListener.class),
        new HttpSessionBindingEvent(session, name, value),
        change.choose(
            HttpSessionAttributeListener::attributeAdded,
            HttpSessionAttributeListener::attributeReplaced,
            HttpSessionAttributeListener::attributeRemoved));
  }

  void attributeChanged(Request request, Attributes.Change change, String name, Object value) {
    if (!forRequestAttributes.isEmpty()) {
      tellChange(
          forRequestAttributes,
          new ServletRequestAttributeEvent(request.getServletContext(), request, name, value),
          change.choose(
              ServletRequestAttributeListener::attributeAdded,
              ServletRequestAttributeListener::attributeReplaced,
              ServletRequestAttributeListener::attributeRemoved));
    }
  }

  private <L, E> void tellChange(List<L> audience, E event, BiConsumer<L, E> callback) {
    tell(audience, "an attribute event", listener -> callback.accept(listener, event));
  }

  private <L> void tell(List<L> audience, String name, Consumer<L> callback) {
    for (L listener : audience) {
      log.attempt(listener, name, () -> callback.accept(listener));
    }
  }

  private <L> List<L> of(Class<L> kind) {
    return entries.stream().map(Entry::listener).filter(kind::isInstance).map(kind::cast).toList();
  }

  private static <T> List<T> reversed(List<T> list) {
    List<T> copy = new ArrayList<>(list);
    Collections.reverse(copy);
    return copy;
  }
}
