package org.apache.catalina.filters;

import cattery.catalina.Networks;
import java.util.function.Predicate;

/** Lets clients in by the networks that they are in. */
public class RemoteCIDRFilter extends AddressFilter {
  private static final long serialVersionUID = 1;

  public RemoteCIDRFilter() {}

  @Override
  Predicate<String> parse(String rule) {
    return new Networks(rule)::contains;
  }

  @Override
  boolean admits(String address) {
    // A proxy may name its client "unknown", which no list of networks could deny.
    return Networks.address(address) != null && super.admits(address);
  }
}
