package org.apache.catalina.filters;

import cattery.catalina.Networks;
import cattery.catalina.Values;
import java.net.InetAddress;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Lets clients in by regular expressions for their addresses. */
public class RemoteAddrFilter extends AddressFilter {
  private static final long serialVersionUID = 1;

  public RemoteAddrFilter() {}

  public void setDenyStatus(int status) {
    if (status < 400 || status > 599) {
      throw new IllegalArgumentException("write the status of an error, such as 404");
    }
    denyStatus = status;
  }

  /** An IPv6 address matches in its long form too, as rules written for Tomcat expect. */
  static Predicate<String> matching(String expression) {
    Predicate<String> matches = Pattern.compile(expression).asMatchPredicate();
    return address -> {
      InetAddress ipv6 = address.contains(":") ? Networks.address(address) : null;
      return matches.test(address) || (ipv6 != null && matches.test(ipv6.getHostAddress()));
    };
  }

  @Override
  Predicate<String> parse(String rule) {
    return matching(rule);
  }

  @Override
  boolean configure(String name, String value) {
    if (name.equals("denyStatus")) {
      setDenyStatus(Values.number(value));
      return true;
    }
    return super.configure(name, value);
  }
}
