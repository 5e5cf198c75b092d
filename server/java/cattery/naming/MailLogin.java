package cattery.naming;

import jakarta.mail.Authenticator;
import jakarta.mail.PasswordAuthentication;

/** MailSessions defines this class from its bytes. Nothing else of ours may refer to it. */
public final class MailLogin extends Authenticator {
  private final PasswordAuthentication login;

  public MailLogin(String user, String password) {
    login = new PasswordAuthentication(user, password);
  }

  @Override
  protected PasswordAuthentication getPasswordAuthentication() {
    return login;
  }
}
