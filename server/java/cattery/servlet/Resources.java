package cattery.servlet;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.LinkedHashSet;
import java.util.Set;

/** An app's files, as ServletContext gives them out. */
record Resources(long site) {
  String mimeType(String name) {
    return Host.mediaType(site, name);
  }

  Set<String> list(String path) {
    if (path != null && !path.startsWith("/")) {
      throw new IllegalArgumentException(needsSlash(path));
    }
    Set<String> paths = new LinkedHashSet<>();
    if (path != null) {
      for (Unpacker in = new Unpacker(Host.listResources(site, path)); in.hasMore(); ) {
        paths.add(in.nextText());
      }
    }
    return paths.isEmpty() ? null : paths;
  }

  URL url(String path) throws MalformedURLException {
    if (path == null || !(path.isEmpty() || path.startsWith("/"))) {
      throw new MalformedURLException(needsSlash(path));
    }
    String file = Host.findResource(site, rooted(path));
    return file == null ? null : new File(file).toURI().toURL();
  }

  /** A path that ends with a slash finds only a folder. */
  boolean exists(String path) {
    return Host.findResource(site, path) != null;
  }

  InputStream open(String path) {
    String file = path == null ? null : Host.findResource(site, rooted(path));
    try {
      return file == null ? null : new FileInputStream(file);
    } catch (FileNotFoundException folder) {
      return null;
    }
  }

  String realPath(String path) {
    return path == null ? null : Host.realPath(site, rooted(path));
  }

  private static String rooted(String path) {
    return path.startsWith("/") ? path : "/" + path;
  }

  private static String needsSlash(String path) {
    return "The resource path " + path + " must start with a slash";
  }
}
