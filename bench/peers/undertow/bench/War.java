package bench;

import io.undertow.server.handlers.cache.DirectBufferCache;
import io.undertow.server.handlers.resource.CachingResourceManager;
import io.undertow.server.handlers.resource.PathResourceManager;
import io.undertow.server.handlers.resource.ResourceManager;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.ServletContainerInitializerInfo;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.annotation.HandlesTypes;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.annotation.WebServlet;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EventListener;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * As much of a deployer as the benchmark's WARs need, since Undertow has none. It reads no web.xml
 * and scans no jar, so its start cannot be compared with that of the other servers.
 */
record War(Path root, ClassLoader loader, List<Class<?>> classes) {
  private static final String CLASSES = "WEB-INF/classes/";

  static War unpack(File war, Path root) throws IOException, ClassNotFoundException {
    Files.createDirectories(root.resolve(CLASSES));
    List<URL> classPath = new ArrayList<>(List.of(root.resolve(CLASSES).toUri().toURL()));
    List<String> classNames = new ArrayList<>();
    try (ZipFile zip = new ZipFile(war)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.isDirectory()) {
          continue;
        }
        String name = entry.getName();
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        try (InputStream bytes = zip.getInputStream(entry)) {
          Files.copy(bytes, file);
        }
        if (name.startsWith("WEB-INF/lib/")) {
          classPath.add(file.toUri().toURL());
        } else if (name.startsWith(CLASSES) && name.endsWith(".class")) {
          classNames.add(name.substring(CLASSES.length(), name.lastIndexOf('.')).replace('/', '.'));
        }
      }
    }
    ClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new));
    List<Class<?>> classes = new ArrayList<>();
    for (String name : classNames) {
      classes.add(loader.loadClass(name));
    }
    return new War(root, loader, classes);
  }

  DeploymentInfo describe(String name) {
    DeploymentInfo app =
        Servlets.deployment()
            .setDeploymentName(name)
            .setContextPath("/" + name)
            .setClassLoader(loader)
            .setResourceManager(cachedFiles());
    for (Class<?> type : classes) {
      WebServlet servlet = type.getAnnotation(WebServlet.class);
      if (servlet != null) {
        app.addServlet(
            Servlets.servlet(type.getName(), type.asSubclass(Servlet.class))
                .addMappings(servlet.value())
                .addMappings(servlet.urlPatterns())
                .setLoadOnStartup(servlet.loadOnStartup()));
      }
      if (type.isAnnotationPresent(WebListener.class)) {
        app.addListener(Servlets.listener(type.asSubclass(EventListener.class)));
      }
    }
    ServiceLoader.load(ServletContainerInitializer.class, loader).stream()
        .map(found -> new ServletContainerInitializerInfo(found.type(), handledBy(found.type())))
        .forEach(app::addServletContainerInitializer);
    return app;
  }

  /** The other servers cache small files too. */
  private ResourceManager cachedFiles() {
    DirectBufferCache contents = new DirectBufferCache(16 * 1024, 10, 10 << 20);
    return new CachingResourceManager(
        100, 512 << 10, contents, new PathResourceManager(root), 5000);
  }

  private Set<Class<?>> handledBy(Class<?> initializer) {
    HandlesTypes wanted = initializer.getAnnotation(HandlesTypes.class);
    Set<Class<?>> handled = new HashSet<>(classes);
    handled.removeIf(
        type ->
            wanted == null || Stream.of(wanted.value()).noneMatch(w -> w.isAssignableFrom(type)));
    return handled;
  }
}
