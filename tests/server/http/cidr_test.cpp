#include "server/http/cidr.h"

#include <gtest/gtest.h>

namespace cattery::http {
namespace {

bool within(std::string_view address, std::string_view range) {
  return Cidr::parse(range).value().contains(address);
}

TEST(Cidr, HoldsTheAddressesThatShareItsPrefix) {
  EXPECT_TRUE(within("172.31.255.255", "172.16.0.0/12"));
  EXPECT_FALSE(within("172.32.0.0", "172.16.0.0/12"));
  EXPECT_TRUE(within("10.0.0.1", "10.0.0.1"));
  EXPECT_FALSE(within("10.0.0.2", "10.0.0.1"));
  EXPECT_TRUE(within("10.9.9.9", "10.1.2.3/8"));
  EXPECT_TRUE(within("::ffff:10.0.0.1", "10.0.0.0/8"));
  EXPECT_TRUE(within("0:0:0:0:0:0:0:1", "::1"));
  EXPECT_TRUE(within("fe80::1%eth0", "fe80::/10"));
  EXPECT_FALSE(within("fec0::1", "fe80::/10"));
}

TEST(Cidr, KeepsTheFamiliesApart) {
  EXPECT_TRUE(within("192.0.2.1", "0.0.0.0/0"));
  EXPECT_FALSE(within("::1", "0.0.0.0/0"));
  EXPECT_FALSE(within("192.0.2.1", "::/0"));
  EXPECT_FALSE(within("unknown", "0.0.0.0/0"));
}

TEST(Cidr, RefusesWhatIsNoRange) {
  for (const char* text : {"", "localhost", "10.0.0", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/-1",
                           "::/129", "10.0.0.0/8x", "/8"}) {
    EXPECT_FALSE(Cidr::parse(text)) << text;
  }
}

}  // namespace
}  // namespace cattery::http
