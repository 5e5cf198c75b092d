package cattery.servlet;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.cert.X509Certificate;
import javax.security.auth.x500.X500Principal;

/** CLIENT-CERT. The host has checked the certificate, and its subject is the user's name. */
record CertificateLogin(Security security) implements LoginMethod {
  @Override
  public String type() {
    return HttpServletRequest.CLIENT_CERT_AUTH;
  }

  @Override
  public boolean isOffered(Request request) {
    return subject(request) != null;
  }

  @Override
  public User authenticate(Request request, HttpServletResponse response)
      throws IOException, Realm.Outage {
    X500Principal subject = subject(request);
    User user = subject == null ? null : security.realm().identify(subject);
    if (subject == null) {
      security
          .notices()
          .error(
              "a request got 401 for lack of a client certificate. Clients are asked for one only"
                  + " over HTTPS, and if https.client_ca is set.");
      response.sendError(HttpServletResponse.SC_UNAUTHORIZED, "This needs a client certificate");
    } else if (user == null) {
      security
          .notices()
          .error("no user has the name \"" + subject + "\" of a client's certificate.");
      response.sendError(HttpServletResponse.SC_UNAUTHORIZED, "The certificate is no user's");
    }
    return user;
  }

  private static X500Principal subject(Request request) {
    return request.getAttribute("jakarta.servlet.request.X509Certificate")
                instanceof X509Certificate[] chain
            && chain.length > 0
        ? chain[0].getSubjectX500Principal()
        : null;
  }
}
