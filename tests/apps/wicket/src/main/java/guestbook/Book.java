package guestbook;

import java.util.ArrayList;
import org.apache.wicket.RestartResponseAtInterceptPageException;
import org.apache.wicket.markup.html.WebPage;
import org.apache.wicket.markup.html.basic.Label;
import org.apache.wicket.markup.html.form.Form;
import org.apache.wicket.markup.html.form.TextField;
import org.apache.wicket.model.Model;

/** Keeps its lines in the page, which Wicket serializes between requests. */
public class Book extends WebPage {
  private final ArrayList<String> lines = new ArrayList<>();

  public Book() {
    if (getSession().getAttribute("user") == null) {
      throw new RestartResponseAtInterceptPageException(SignIn.class);
    }
    Model<String> text = Model.of("");
    Form<Void> form =
        new Form<>("form") {
          @Override
          protected void onSubmit() {
            lines.add(getSession().getAttribute("user") + " wrote " + text.getObject());
          }
        };
    add(form.add(new TextField<>("text", text)));
    add(new Label("lines", () -> String.join("; ", lines)));
  }
}
