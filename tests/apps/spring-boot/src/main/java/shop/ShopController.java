package shop;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringBootVersion;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

@RestController
class ShopController {
  record Order(String item, int count) {}

  record Upload(String note, String name, long size, String md5) {}

  private final ServletContext context;

  ShopController(ServletContext context) {
    this.context = context;
  }

  @GetMapping("/about")
  Map<String, String> about() {
    return Map.of("boot", SpringBootVersion.getVersion(), "server", context.getServerInfo());
  }

  @GetMapping("/items/{item}")
  Order quote(@PathVariable String item, @RequestParam int count) {
    return new Order(item, count);
  }

  @PostMapping("/orders")
  ResponseEntity<Order> order(@RequestBody Order order) {
    var location = ServletUriComponentsBuilder.fromCurrentRequest().path("/1").build().toUri();
    return ResponseEntity.created(location).body(order);
  }

  @PostMapping("/photos")
  Upload upload(@RequestParam String note, @RequestParam MultipartFile photo) throws IOException {
    String md5 = DigestUtils.md5DigestAsHex(photo.getBytes());
    return new Upload(note, photo.getOriginalFilename(), photo.getSize(), md5);
  }

  @PostMapping("/cart")
  List<Object> addToCart(@RequestParam String item, HttpSession session) {
    List<Object> cart = new ArrayList<>();
    if (session.getAttribute("cart") instanceof List<?> earlier) {
      cart.addAll(earlier);
    }
    cart.add(item);
    session.setAttribute("cart", cart);
    return cart;
  }

  @PostMapping("/logout")
  ModelAndView logout(HttpSession session) {
    session.invalidate();
    return new ModelAndView("redirect:/about");
  }

  @GetMapping("/sold-out")
  void soldOut() {
    throw new ResponseStatusException(HttpStatus.CONFLICT);
  }

  @GetMapping("/broken")
  void broken() {
    throw new IllegalStateException("The till is broken");
  }
}
