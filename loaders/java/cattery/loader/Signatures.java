package cattery.loader;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Has the JDK verify the classes of one loader's signed jars. Any thread may use it. */
final class Signatures implements Closeable {
  private record Origin(String jar, List<CodeSigner> signers) {}

  private final Map<String, JarFile> jars = new HashMap<>();
  private final Map<Origin, ProtectionDomain> domains = new ConcurrentHashMap<>();
  private boolean closed;

  /**
   * The domain {@code unsigned}, with the class's signers if it has any.
   *
   * @throws SecurityException if the bytes are not those that were signed
   */
  ProtectionDomain domainOf(String className, ByteBuffer bytes, ProtectionDomain unsigned)
      throws IOException {
    URL location = unsigned.getCodeSource().getLocation();
    JarFile jar = open(location);
    JarEntry entry = jar.getJarEntry(className.replace('.', '/') + ".class");
    if (entry == null) {
      return unsigned;
    }
    try (InputStream in = jar.getInputStream(entry)) {
      if (!ByteBuffer.wrap(in.readNBytes(bytes.remaining() + 1)).equals(bytes)) {
        throw new SecurityException(location + " has been replaced while it was in use");
      }
    }
    CodeSigner[] signers = entry.getCodeSigners();
    if (signers == null) {
      return unsigned;
    }
    Origin origin = new Origin(location.getPath(), List.of(signers));
    ProtectionDomain signed =
        new ProtectionDomain(
            new CodeSource(location, signers), null, unsigned.getClassLoader(), null);
    ProtectionDomain known = domains.putIfAbsent(origin, signed);
    return known == null ? signed : known;
  }

  private synchronized JarFile open(URL location) throws IOException {
    if (closed) {
      throw new IOException("The loader has been closed");
    }
    JarFile jar = jars.get(location.getPath());
    if (jar == null) {
      try {
        File file = new File(location.toURI());
        jar = new JarFile(file, true, JarFile.OPEN_READ, JarFile.runtimeVersion());
      } catch (URISyntaxException e) {
        throw new IOException(e);
      }
      jars.put(location.getPath(), jar);
    }
    return jar;
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    for (JarFile jar : jars.values()) {
      jar.close();
    }
  }
}
