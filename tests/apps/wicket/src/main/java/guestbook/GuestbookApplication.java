package guestbook;

import org.apache.wicket.Page;
import org.apache.wicket.protocol.http.WebApplication;

public class GuestbookApplication extends WebApplication {
  @Override
  public Class<? extends Page> getHomePage() {
    return Book.class;
  }
}
