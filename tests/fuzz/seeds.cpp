#include <sys/stat.h>

#include "tests/fuzz/targets.h"
#include "tests/support/archives.h"
#include "tests/support/raw_zip.h"

namespace cattery::fuzz {

std::vector<std::string> seeds_for(const std::string& target) {
  using test::class_bytes;
  using test::raw_zip;
  const std::map<std::string, std::vector<std::string>> seeds{
      {"class_file",
       {class_bytes("fixtures.inspect.Basket"), class_bytes("fixtures.descriptor.Annotated"),
        class_bytes("fixtures.migration.Till"), class_bytes("fixtures.deploy.Probe")}},
      {"cookie", {"a=1; b=\"two\"; c=", "$Version=1;JSESSIONID=0A1B;bad name=x; json={\"a\":1}"}},
      {"manifest",
       {"Manifest-Version: 1.0\r\nSealed: true\r\nClass-Path: a.jar\r\n  b.jar\r\n\r\n",
        "\xef\xbb\xbfSealed: false\n\nName: a/\nSealed: tr\n ue\n\nName: "
        "a/B.class\nSHA-256-Digest: AA==\n"}},
      {"multipart",
       {"--B\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\none\r\n--B--\r\n",
        "first\r\n--B \r\nContent-Disposition: form-data; name=f; filename=\"a\\\"b\";\r\n "
        "filename*=UTF-8''%C3%A9\r\nContent-Type: "
        "text/plain\r\n\r\n\r\n--\r\n--B\r\n\r\n\r\n--B--"}},
      {"path",
       {"/shop/a%20b;jsessionid=1/./c/../d?q=%2F", "http://shop.example:81//a/%E2%82%AC/",
        "/WEB-INF/%2e%2e/..;/%5c%2f%00", "https://[::1]/.a/..b/.../"}},
      {"range",
       {"1000\nbytes=0-9", "1000\nbytes=0-0, -1, 500-\nSun, 06 Nov 1994 08:49:37 GMT",
        "0\nbytes=18446744073709551615-\n\nW/\"a\", \"b\"\n*\nSunday, 06-Nov-94 08:49:37 GMT"}},
      {"request",
       {"PUT / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "GET /a?b HTTP/1.1\r\nHost: h:80\r\nExpect: 100-continue\r\n\r\nGET / HTTP/1.0\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 3\r\n\r\nabc\r\nOPTIONS * HTTP/1.1\r\nHost: "
        "h\r\n\r\n",
        "PUT / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n2;a=\"b\"\r\nab\r\n0\r\nT: "
        "t\r\n\r\n"}},
      {"zip",
       {test::Jar().file("a/b.txt", std::string(300, 'x')).file("é", "").bytes(),
        raw_zip({{"d\\f", "text"}, {"l", "d", S_IFLNK}, {"d/k", "../l/f", S_IFLNK}}),
        "#!/bin/sh\n" + raw_zip({{"caf\x82", "text"}, {"l", "caf", S_IFLNK}}, "", true)}},
  };
  return seeds.at(target);
}

}  // namespace cattery::fuzz
