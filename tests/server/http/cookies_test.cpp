#include "server/http/cookies.h"

#include <gmock/gmock.h>

namespace cattery::http {
namespace {

using ::testing::ElementsAre;

TEST(Cookies, ComeInOrderFromEveryField) {
  Fields fields;
  fields.add("Cookie", "a=1; b=2").add("Other", "c=3").add("cookie", "a=4");
  EXPECT_THAT(parse_cookies(fields),
              ElementsAre(Cookie{"a", "1"}, Cookie{"b", "2"}, Cookie{"a", "4"}));
}

TEST(Cookies, KeepTheirValuesAsSent) {
  EXPECT_THAT(
      parse_cookies(" a = \"1\" ;b=;;c=eA==;d=%20é;"),
      ElementsAre(Cookie{"a", "\"1\""}, Cookie{"b", ""}, Cookie{"c", "eA=="}, Cookie{"d", "%20é"}));
}

TEST(Cookies, OneThatIsBrokenSpoilsNoOther) {
  EXPECT_THAT(parse_cookies(R"(json={"a":1,"b":2}; bare; =1; a b=1; open="x; id=7; c=1 2)"),
              ElementsAre(Cookie{"id", "7"}));
}

}  // namespace
}  // namespace cattery::http
