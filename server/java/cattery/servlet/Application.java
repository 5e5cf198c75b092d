package cattery.servlet;

import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EventListener;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.NamingException;

/** One generation of an app: the host starts it, hands it requests and stops it. */
final class Application {
  private enum Phase {
    INITIALIZERS,
    LISTENERS,
    CONFIGURED,
    STOPPED
  }

  private final long site;
  private final ClassLoader loader;
  private final Tree plan;
  private final AppLog log;
  private final String contextPath;
  private final Context context = new Context(this);
  private final Sessions sessions;
  private final Background background = new Background(this);
  private final Set<Cycle> asyncCycles = ConcurrentHashMap.newKeySet();
  private final WebSockets webSockets = new WebSockets(this);
  private final Visitors visitors = new Visitors();
  private final Security security;
  private final Naming naming;
  private final Instances instances;
  private final Listeners listeners;
  private final Settings settings;
  private final Registry registry;
  private final Pages pages;
  private final ErrorPages errorPages;
  private volatile Phase phase = Phase.INITIALIZERS;
  private volatile Router router;

  /** The thread that is inside a listener that no descriptor or annotation declared. */
  private volatile Thread restricted;

  /** What start() is busy with, for its report. */
  private String starting;

  /** Runs nothing of the app's. */
  Application(long site, ClassLoader loader, Map<?, ?> description) {
    this.site = site;
    this.loader = loader;
    plan = new Tree(description);
    log = new AppLog(plan.text("name"));
    contextPath = Host.encodePath(plan.text("context_path"));
    security = new Security(this, plan);
    naming = new Naming(plan, loader, log);
    instances = new Instances(plan.tree("model"), naming, log);
    listeners = new Listeners(log, instances);
    sessions = new Sessions(this, plan.number("session_seat"), plan.flag("shares_sessions", false));
    Tree model = plan.tree("model");
    settings = new Settings(this, plan);
    registry = new Registry(this, model);
    pages = new Pages(this, plan);
    errorPages = new ErrorPages(model.trees("error_pages"));
  }

  /** Returns null, or why it failed. After a failure the host calls stop(). */
  String start() {
    ClassLoader outer = enter();
    try {
      runStartup(plan.tree("model"));
      return null;
    } catch (Throwable failure) {
      log.error(starting + " failed to start", failure);
      return starting + " failed to start: " + Failures.summary(failure);
    } finally {
      leave(outer);
    }
  }

  private void runStartup(Tree model) throws ServletException, NamingException {
    starting = "JNDI";
    naming.start();
    context.setAttribute(ServletContext.TEMPDIR, tempFolder().toFile());
    context.setAttribute(ServletContext.ORDERED_LIBS, model.texts("ordered_libs"));
    starting = "A tag library";
    pages.start(instances);
    starting = "WebSocket";
    webSockets.start(loadHandled(model.texts("websocket_classes")));
    for (Tree initializer : model.trees("initializers")) {
      starting = "Initializer " + initializer.text("class_name");
      Source.named(initializer.text("class_name"))
          .obtain(ServletContainerInitializer.class, loader, instances)
          .onStartup(loadHandled(initializer.texts("handled_classes")), context);
    }

    phase = Phase.LISTENERS;
    for (String name : model.texts("listeners")) {
      starting = "Listener " + name;
      Source source = Source.named(name);
      listeners.add(
          new Listeners.Entry(source.obtain(EventListener.class, loader, instances), source, true));
    }
    for (Listeners.Entry entry : listeners.entries()) {
      if (entry.listener() instanceof ServletContextListener listener) {
        starting = "Listener " + entry.source().className();
        restricted = entry.declared() ? null : Thread.currentThread();
        try {
          listeners.initialize(listener, context);
        } finally {
          restricted = null;
        }
      }
    }

    phase = Phase.CONFIGURED;
    starting = "The app";
    registry.check();
    security.start();
    settings.sessionCookie().check();
    router = new Router(site, registry, listeners.hearRequests() || settings.alwaysAccessSession());
    for (Holder<?> holder : registry.startOrder()) {
      starting = holder.toString();
      holder.instance();
    }
  }

  private Set<Class<?>> loadHandled(List<String> names) {
    Set<Class<?>> classes = new LinkedHashSet<>();
    for (String name : names) {
      try {
        classes.add(Class.forName(name, false, loader));
      } catch (ClassNotFoundException | LinkageError e) {
        // Libraries often hold classes for optional ones that the app lacks.
        log.info(starting + " is not given " + name + ", which cannot be loaded: " + e);
      }
    }
    return classes.isEmpty() ? null : classes;
  }

  /** From now on it is the generation that other apps reach. */
  void takeOver() {
    Neighbours.join(this);
  }

  /** Returns whether the request has ended. */
  boolean serve(long exchange, byte[] packed) {
    ClassLoader outer = enter();
    try {
      Unpacker in = new Unpacker(packed);
      return new Cycle(this, exchange, Head.unpack(in), router.unpack(in)).begin();
    } finally {
      leave(outer);
    }
  }

  /** The host adds those that are in its ledger. */
  Map<String, Object> countSessions() {
    return Map.of("timeout", settings.sessionMinutes(), "idle", sessions.byIdleMinutes());
  }

  /** The host sends no more requests. Any thread may call it, and it does not wait. */
  void retire(boolean replaced) {
    background.upgrades().retire(replaced);
  }

  void stop() {
    Neighbours.leave(this);
    log.attempt(visitors, "close", () -> visitors.close(plan.number("wait_for_visitors")));
    inside(
        () -> {
          asyncCycles.forEach(
              cycle -> cycle.connectionFailed(new IOException("The app is stopping")));
          background.stop();
          phase = Phase.STOPPED;
          sessions.stop(); // First, so that a servlet that hangs in destroy() costs no session.
          registry.stop();
          listeners.stop(context);
          pages.stop();
          webSockets.stop();
          naming.stop();
        });
  }

  void inside(Runnable call) {
    try {
      stepInside(call);
    } finally {
      Thread.interrupted();
    }
  }

  /** For a thread that may be busy in another app, and so must keep its interrupt. */
  void stepInside(Runnable call) {
    ClassLoader outer = enter();
    try {
      call.run();
    } finally {
      Thread.currentThread().setContextClassLoader(outer);
    }
  }

  /** Every way into the app passes here. */
  ClassLoader enter() {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    return outer;
  }

  private static void leave(ClassLoader outer) {
    Thread.currentThread().setContextClassLoader(outer);
    Thread.interrupted(); // The thread's next call may be for another app.
  }

  void addListener(Source source) {
    requireConfigurable();
    try {
      Class<?> type = source.load(loader);
      Listeners.requireListener(type);
      if (phase != Phase.INITIALIZERS && ServletContextListener.class.isAssignableFrom(type)) {
        throw new IllegalArgumentException(
            "Only an initializer can add a ServletContextListener such as " + type.getName());
      }
      listeners.add(
          new Listeners.Entry(
              source.obtain(EventListener.class, loader, instances), source, false));
    } catch (ServletException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  void requireStarting() {
    if (phase.compareTo(Phase.CONFIGURED) >= 0) {
      throw new IllegalStateException(
          "The ServletContext is already initialised. Configure it from an initializer or a"
              + " listener");
    }
  }

  void requireDeclaredCaller() {
    if (restricted == Thread.currentThread()) {
      throw new UnsupportedOperationException(
          "A listener that was added by code cannot configure the ServletContext."
              + " Declare it in web.xml or with @WebListener");
    }
  }

  void requireConfigurable() {
    requireDeclaredCaller();
    requireStarting();
  }

  boolean hasStopped() {
    return phase == Phase.STOPPED;
  }

  /** As it goes into a URL. */
  String contextPath() {
    return contextPath;
  }

  /** Whether a URL's path starts with the context path, spelt in the usual way. */
  boolean owns(String uri) {
    return uri != null
        && uri.startsWith(contextPath)
        && (uri.length() == contextPath.length()
            || "/;".indexOf(uri.charAt(contextPath.length())) >= 0);
  }

  /**
   * The context path as {@code uri} spells it. Apps start links and redirects with it, where a
   * second slash would make a host name of what follows.
   */
  String contextPathIn(String uri) {
    String prefix = prefixOf(uri);
    return prefix.startsWith("//") ? prefix.replaceFirst("/+", "/") : prefix;
  }

  private String prefixOf(String uri) {
    if (!owns(uri)) {
      for (int end = 1; end <= uri.length(); end++) {
        if ((end == uri.length() || uri.charAt(end) == '/')
            && plan.text("context_path").equals(Host.canonicalPath(uri.substring(0, end)))) {
          return uri.substring(0, end);
        }
      }
    }
    return contextPath;
  }

  /** What follows the context path in {@code uri}. */
  String pathWithin(String uri) {
    String prefix = prefixOf(uri);
    int slash = uri.indexOf('/', uri.startsWith(prefix) ? prefix.length() : 0);
    return slash < 0 ? "" : uri.substring(slash);
  }

  Router router() {
    if (router == null) {
      throw new IllegalStateException("Cannot dispatch before the ServletContext is initialised");
    }
    return router;
  }

  Path tempFolder() {
    return Path.of(plan.text("temp"));
  }

  Resources resources() {
    return new Resources(site);
  }

  long site() {
    return site;
  }

  ClassLoader loader() {
    return loader;
  }

  AppLog log() {
    return log;
  }

  Context context() {
    return context;
  }

  Settings settings() {
    return settings;
  }

  Security security() {
    return security;
  }

  Naming naming() {
    return naming;
  }

  Instances instances() {
    return instances;
  }

  Registry registry() {
    return registry;
  }

  Pages pages() {
    return pages;
  }

  WebSockets webSockets() {
    return webSockets;
  }

  Visitors visitors() {
    return visitors;
  }

  Listeners listeners() {
    return listeners;
  }

  Sessions sessions() {
    return sessions;
  }

  ErrorPages errorPages() {
    return errorPages;
  }

  Background background() {
    return background;
  }

  Set<Cycle> asyncCycles() {
    return asyncCycles;
  }
}
