package cattery.servlet;

import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.jasper.Constants;
import org.apache.jasper.compiler.TldCache;
import org.apache.jasper.servlet.TldScanner;
import org.apache.tomcat.util.descriptor.tld.TldResourcePath;
import org.xml.sax.SAXException;

/** Gives Jasper the tag library descriptors that the host found, in place of its own search. */
final class TagLibraries extends TldScanner {
  private TagLibraries(ServletContext context) {
    super(
        context,
        true,
        false,
        !"false"
            .equalsIgnoreCase(context.getInitParameter(Constants.XML_BLOCK_EXTERNAL_INIT_PARAM)));
  }

  static TagLibraries install(Application app, List<Tree> tlds) throws ServletException {
    Context context = app.context();
    TagLibraries libraries = new TagLibraries(context);
    Path root = Path.of(context.getRealPath("/"));
    String reading = "that a <taglib> of web.xml names";
    try {
      libraries.scanJspConfig();
      for (Tree tld : tlds) {
        String entry = tld.text("path");
        if (tld.text("jar") == null) {
          reading = entry;
          libraries.parseTld(entry);
        } else {
          Path jar = Path.of(tld.text("jar"));
          reading = entry + " in " + jar.getFileName();
          String inApp = jar.startsWith(root) ? "/" + root.relativize(jar) : null;
          libraries.parseTld(new TldResourcePath(jar.toUri().toURL(), inApp, entry));
        }
      }
    } catch (IOException | SAXException e) {
      throw new ServletException("The tag library descriptor " + reading + " cannot be read", e);
    }
    context.setAttribute(
        TldCache.SERVLET_CONTEXT_ATTRIBUTE_NAME,
        new TldCache(
            context,
            libraries.getUriTldResourcePathMap(),
            libraries.getTldResourcePathTaglibXmlMap()));
    return libraries;
  }
}
