package shop;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Replies that come later than the call that asked for them. */
@RestController
@RequestMapping("/delivery")
class DeliveryController {
  private final AtomicReference<DeferredResult<Map<String, String>>> waiting =
      new AtomicReference<>();
  private volatile SseEmitter tracking;

  @GetMapping("/estimate")
  Callable<Map<String, String>> estimate() {
    return () -> Map.of("thread", Thread.currentThread().getName());
  }

  @GetMapping("/wait")
  DeferredResult<Map<String, String>> await() {
    var result = new DeferredResult<Map<String, String>>();
    waiting.set(result);
    return result;
  }

  @PostMapping("/arrive")
  boolean arrive(@RequestParam String parcel) {
    var result = waiting.getAndSet(null);
    return result != null && result.setResult(Map.of("parcel", parcel));
  }

  @GetMapping("/lost")
  DeferredResult<String> lost() {
    return new DeferredResult<>(50L);
  }

  @GetMapping("/track")
  SseEmitter track() throws IOException {
    tracking = new SseEmitter();
    tracking.send("packed");
    return tracking;
  }

  @PostMapping("/ship")
  void ship() throws IOException {
    tracking.send("shipped");
    tracking.complete();
  }
}
