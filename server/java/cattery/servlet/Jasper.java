package cattery.servlet;

import jakarta.servlet.jsp.JspFactory;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.jasper.runtime.JspFactoryImpl;

/**
 * Jasper's process-wide state. Some of its classes look for providers through the context loader
 * while they initialise, and keep what they find, so no app may be the first to use them.
 */
final class Jasper {
  private static final String SCHEMAS = "org.apache.tomcat.util.descriptor.DigesterFactory";
  private static final int PAGE_CONTEXTS_PER_THREAD = 8;

  private static boolean initialised;
  private static boolean compilerInitialised;

  private Jasper() {}

  /** For every app: frameworks ask for the factory and for a log without having a page. */
  static synchronized void installFactory() {
    if (JspFactory.getDefaultFactory() == null) {
      initialiseOutsideApps(List.of("org.apache.juli.logging.LogFactory"));
      JspFactoryImpl factory = new JspFactoryImpl();
      factory.setPoolSize(PAGE_CONTEXTS_PER_THREAD);
      JspFactory.setDefaultFactory(factory);
    }
  }

  /** Before the first page or tag library. */
  static synchronized void initialise() {
    if (!initialised) {
      initialiseOutsideApps(List.of("org.apache.jasper.el.ELContextImpl", SCHEMAS));
      initialised = true;
    }
  }

  /** The compiler keeps an exception in a constant, whose trace would hold an app's filters. */
  static synchronized void initialiseCompiler() {
    if (compilerInitialised) {
      return;
    }
    compilerInitialised = true;
    List<String> keepers = List.of("org.eclipse.jdt.internal.compiler.lookup.ReferenceBinding");
    CompletableFuture.runAsync(
            () -> initialiseOutsideApps(keepers), task -> new Thread(task, "jasper-start").start())
        .join();
  }

  private static void initialiseOutsideApps(List<String> classes) {
    Thread thread = Thread.currentThread();
    ClassLoader app = thread.getContextClassLoader();
    thread.setContextClassLoader(Jasper.class.getClassLoader());
    try {
      // It warns that the Servlet API's jar lacks the W3C's schemas, which only validation reads.
      Logger schemas = Logger.getLogger(SCHEMAS);
      schemas.setLevel(Level.SEVERE);
      for (String name : classes) {
        Class.forName(name);
      }
      Reference.reachabilityFence(schemas);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("The server's lib/cattery/common is incomplete", e);
    } finally {
      thread.setContextClassLoader(app);
    }
  }
}
