package cattery.servlet;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a TLS handshake settled, as the request attributes that the specification names. */
final class TlsAttributes {
  static final String PREFIX = "jakarta.servlet.request.";

  private TlsAttributes() {}

  /** None on a plain connection. */
  static Map<String, Object> of(long exchange) {
    Map<String, Object> attributes = new HashMap<>();
    byte[] packed = Exchange.tls(exchange);
    if (packed == null) {
      return attributes;
    }
    Unpacker in = new Unpacker(packed);
    attributes.put(PREFIX + "secure_protocol", in.nextText());
    attributes.put(PREFIX + "cipher_suite", in.nextText());
    attributes.put(PREFIX + "key_size", in.nextInt());
    attributes.put(PREFIX + "ssl_session_id", in.nextText());
    if (in.hasMore()) {
      attributes.put(PREFIX + "X509Certificate", certificates(in));
    }
    return attributes;
  }

  private static X509Certificate[] certificates(Unpacker in) {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      while (in.hasMore()) {
        chain.add(
            (X509Certificate)
                factory.generateCertificate(new ByteArrayInputStream(in.nextBytes())));
      }
    } catch (CertificateException e) {
      throw new BadRequest("Java cannot read the client's certificate: " + e.getMessage());
    }
    return chain.toArray(new X509Certificate[0]);
  }
}
