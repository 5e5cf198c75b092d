package catalog;

import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class CatalogController {
  public record Item(long id, String name, int cents, List<String> tags) {}

  @GetMapping("/items/{id}")
  public Item item(@PathVariable long id) {
    return new Item(id, "Scratching post", 2499, List.of("sisal", "tall"));
  }
}
