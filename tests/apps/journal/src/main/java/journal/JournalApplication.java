package journal;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.support.SpringBootServletInitializer;

/** Spring Security's defaults guard all of it, with their own login page. */
@SpringBootApplication
public class JournalApplication extends SpringBootServletInitializer {
  public static void main(String[] arguments) {
    SpringApplication.run(JournalApplication.class, arguments);
  }
}
