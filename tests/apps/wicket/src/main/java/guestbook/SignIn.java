package guestbook;

import org.apache.wicket.markup.html.WebPage;
import org.apache.wicket.markup.html.form.Form;
import org.apache.wicket.markup.html.form.RequiredTextField;
import org.apache.wicket.markup.html.panel.FeedbackPanel;
import org.apache.wicket.model.Model;

public class SignIn extends WebPage {
  public SignIn() {
    Model<String> user = Model.of("");
    Form<Void> form =
        new Form<>("form") {
          @Override
          protected void onSubmit() {
            getSession().changeSessionId();
            getSession().setAttribute("user", user.getObject());
            continueToOriginalDestination();
          }
        };
    add(form.add(new RequiredTextField<>("user", user)), new FeedbackPanel("feedback"));
  }
}
