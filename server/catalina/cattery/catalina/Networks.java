package cattery.catalina;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Pattern;

/** Networks in CIDR notation. Nothing here asks the DNS. */
public final class Networks {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

  private record Network(int bytes, int hostBits, BigInteger prefix) {
    boolean contains(byte[] address) {
      return address.length == bytes
          && new BigInteger(1, address).shiftRight(hostBits).equals(prefix);
    }
  }

  private final List<Network> networks;

  /** Of a list with commas, which may be null. A bad item throws IllegalArgumentException. */
  public Networks(String list) {
    networks = Values.list(list).stream().map(Networks::network).toList();
  }

  public boolean isEmpty() {
    return networks.isEmpty();
  }

  /** False if {@code address} is no IP address. */
  public boolean contains(String address) {
    InetAddress parsed = address(address);
    return parsed != null && networks.stream().anyMatch(n -> n.contains(parsed.getAddress()));
  }

  /** Null if {@code text} is no IP address. */
  public static InetAddress address(String text) {
    String bare = text.replaceAll("^\\[|]$|%.*", "");
    try {
      // In brackets, the JDK takes it for nothing but a literal.
      return bare.contains(":")
          ? InetAddress.getByName("[" + bare + "]")
          : IPV4.matcher(bare).matches() ? InetAddress.getByName(bare) : null;
    } catch (UnknownHostException malformed) {
      return null;
    }
  }

  private static Network network(String text) {
    String[] halves = text.split("/", 2);
    InetAddress address = address(halves[0]);
    if (address != null && (halves.length == 1 || halves[1].matches("\\d{1,3}"))) {
      byte[] bytes = address.getAddress();
      int hostBits = halves.length == 1 ? 0 : bytes.length * 8 - Integer.parseInt(halves[1]);
      if (hostBits >= 0) {
        return new Network(bytes.length, hostBits, new BigInteger(1, bytes).shiftRight(hostBits));
      }
    }
    throw new IllegalArgumentException(
        text + " is no network. Write such as 10.0.0.0/8, 192.168.1.7 or fe80::/10");
  }
}
