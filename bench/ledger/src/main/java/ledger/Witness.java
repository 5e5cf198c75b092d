package ledger;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.UUID;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Leaves a weak reference to each generation's loader among the system properties, so that what is
 * collected can be counted without asking the server.
 */
@RestController
public class Witness {
  private static final String PREFIX = "ledger.loader.";

  public Witness() {
    System.getProperties()
        .put(PREFIX + UUID.randomUUID(), new WeakReference<>(getClass().getClassLoader()));
  }

  /** After a full collection: loaders retired, loaders collected, and KB of metaspace in use. */
  @PostMapping("/figures")
  public String figures() {
    System.gc();
    List<WeakReference<?>> loaders =
        System.getProperties().entrySet().stream()
            .filter(property -> property.getKey().toString().startsWith(PREFIX))
            .<WeakReference<?>>map(property -> (WeakReference<?>) property.getValue())
            .toList();
    long collected = loaders.stream().filter(loader -> loader.refersTo(null)).count();
    long metaspace =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Metaspace"))
            .mapToLong(pool -> pool.getUsage().getUsed())
            .sum();
    return (loaders.size() - 1) + " " + collected + " " + metaspace / 1024;
  }
}
