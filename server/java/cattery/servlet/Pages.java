package cattery.servlet;

import cattery.catalina.AppFiles;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.descriptor.JspConfigDescriptor;
import jakarta.servlet.descriptor.JspPropertyGroupDescriptor;
import jakarta.servlet.jsp.JspPage;
import java.beans.Introspector;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.jasper.servlet.JspServlet;
import org.apache.tomcat.InstanceManager;

/**
 * An app's JSP pages: the servlets that run them, and their patterns. The compiler and the tag
 * libraries wait for the first page, unless a library has a listener.
 */
final class Pages {
  static final String SERVLET = "jsp";

  /** The class of the servlet "jsp" while the app has named none, so that its code still may. */
  static final Source IMPLICIT = Source.named("org.apache.jasper.servlet.JspServlet");

  private static final long HOUSEKEEPING_MILLIS = 5000;
  private static final List<String> TIMED_OPTIONS =
      List.of("checkInterval", "maxLoadedJsps", "jspIdleTimeout");

  private final Application app;
  private final Tree model;
  private final JspConfigDescriptor config;
  private final Map<ServletHolder, JspServlet> housekept = new ConcurrentHashMap<>();
  private final boolean inPlace;
  private TagLibraries libraries;
  private volatile boolean used;

  Pages(Application app, Tree plan) {
    this.app = app;
    model = plan.tree("model");
    inPlace = plan.flag("in_place", false);
    config = model.tree("jsp_config") == null ? null : new PageConfig(model.tree("jsp_config"));
  }

  /** Null if the app's descriptors have no jsp-config. */
  JspConfigDescriptor config() {
    return config;
  }

  /** Before the app's initializers. The registry must have a servlet named {@link #SERVLET}. */
  void start(Instances instances) throws ServletException {
    Jasper.installFactory();
    app.context()
        .setAttribute(InstanceManager.class.getName(), new PageInstances(instances, app.loader()));
    app.context().setAttribute(AppFiles.class.getName(), new FileServlet(app));

    ServletHolder jsp = app.registry().servlet(SERVLET);
    if (jsp.source() == null) {
      jsp.setSource(IMPLICIT);
    }
    if (inPlace) {
      jsp.setInitParameter("modificationTestInterval", "0");
    }
    for (Tree declared : model.trees("servlets")) {
      if (declared.text("jsp_file") != null) {
        ServletHolder servlet = app.registry().servlet(declared.text("name"));
        servlet.setSource(Source.named(IMPLICIT.className()));
        bind(servlet, declared.text("jsp_file"));
      }
    }
    if (model.trees("tlds").stream().anyMatch(tld -> tld.flag("has_listener", false))) {
      libraries().getListeners().forEach(name -> app.addListener(Source.named(name)));
    }
  }

  /** Null if the name is taken. */
  ServletHolder addJspFile(String name, String file) {
    if (file == null || file.isEmpty()) {
      throw new IllegalArgumentException("The servlet " + name + " needs the path of a JSP page");
    }
    ServletHolder servlet = app.registry().addServlet(name, Source.named(IMPLICIT.className()));
    if (servlet != null) {
      bind(servlet, file.startsWith("/") ? file : "/" + file);
    }
    return servlet;
  }

  private void bind(ServletHolder servlet, String file) {
    servlet.setInitParameter("jspFile", file);
    app.registry().servlet(SERVLET).getInitParameters().forEach(servlet::setInitParameter);
  }

  /** Completes the app's servlet mappings, once its code can add no more. */
  void addPatterns(Map<String, ServletHolder> patterns) {
    for (String pattern : List.of("*.jsp", "*.jspx")) {
      patterns.putIfAbsent(pattern, app.registry().servlet(SERVLET));
    }
    if (config != null) {
      for (JspPropertyGroupDescriptor group : config.getJspPropertyGroups()) {
        group.getUrlPatterns().forEach(pattern -> patterns.put(pattern, patterns.get("*.jsp")));
      }
    }
  }

  /** Before the init() of any of the app's servlets. */
  void prepare(Servlet servlet, ServletHolder holder) throws ServletException {
    if (servlet instanceof JspServlet compiler) {
      Jasper.initialiseCompiler();
      libraries();
      used = true;
      boolean timed = TIMED_OPTIONS.stream().anyMatch(holder.getInitParameters()::containsKey);
      if (timed && housekept.put(holder, compiler) == null) {
        planHousekeeping(holder);
      }
    } else if (servlet instanceof JspPage) {
      Jasper.initialise();
      used = true;
    }
  }

  /** Once the app's code has stopped. */
  void stop() {
    if (used) {
      Introspector.flushCaches(); // Jasper and EL filled them, so the app is not to be blamed.
    }
  }

  private void planHousekeeping(ServletHolder holder) {
    Runnable round =
        () -> {
          JspServlet compiler = housekept.get(holder);
          app.log().attempt(compiler, "periodicEvent", compiler::periodicEvent);
          planHousekeeping(holder);
        };
    app.background().schedule(() -> app.background().execute(round), HOUSEKEEPING_MILLIS);
  }

  private synchronized TagLibraries libraries() throws ServletException {
    if (libraries == null) {
      Jasper.initialise();
      libraries = TagLibraries.install(app, model.trees("tlds"));
    }
    return libraries;
  }
}
