package cattery.naming;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import javax.naming.ConfigurationException;

/** Makes sessions of the Jakarta Mail that the user supplies, which our own loader cannot see. */
final class MailSessions {
  private static final String LOGIN = "cattery.naming.MailLogin";

  /** Defines our authenticator beneath the user's Mail. */
  private static final class LoginLoader extends ClassLoader {
    LoginLoader(ClassLoader mail) {
      super(mail);
    }

    Class<?> define() throws IOException {
      try (InputStream in = MailSessions.class.getResourceAsStream("MailLogin.class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(LOGIN, bytes, 0, bytes.length);
      }
    }
  }

  private MailSessions() {}

  static Resource.Maker maker(Attributes resource) throws ConfigurationException {
    Class<?> session = resource.load("class of Jakarta Mail", Factories.MAIL_SESSION);
    Class<?> authenticator = resource.load("class of Jakarta Mail", "jakarta.mail.Authenticator");
    String password = resource.take("password");
    Properties settings = new Properties();
    settings.put("mail.transport.protocol", "smtp");
    settings.put("mail.smtp.host", "localhost");
    settings.putAll(resource.rest());
    for (String name : resource.rest().keySet()) {
      if (!name.contains(".")) {
        resource.warn("Jakarta Mail ignores the attribute " + name + ". Its own start with mail.");
      }
    }
    String user = userIn(settings);
    if (password != null && user == null) {
      resource.warn("the password is ignored, since neither mail.smtp.user nor mail.user is set.");
    }
    return () -> {
      Object login =
          password == null || user == null
              ? null
              : new LoginLoader(session.getClassLoader())
                  .define()
                  .getConstructor(String.class, String.class)
                  .newInstance(user, password);
      return session
          .getMethod("getInstance", Properties.class, authenticator)
          .invoke(null, settings.clone(), login);
    };
  }

  private static String userIn(Properties settings) {
    String ofProtocol = "mail." + settings.getProperty("mail.transport.protocol") + ".user";
    return settings.getProperty(
        ofProtocol, settings.getProperty("mail.smtp.user", settings.getProperty("mail.user")));
  }
}
