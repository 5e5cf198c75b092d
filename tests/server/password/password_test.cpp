#include "server/password/password.h"

#include <gmock/gmock.h>

#include <string>

namespace cattery::password {
namespace {

TEST(Password, MakesASaltedHashThatOnlyItsPasswordMatches) {
  const std::string stored = hash("pässword");
  EXPECT_THAT(stored, testing::MatchesRegex("scrypt:15:8:3:[0-9a-f]{32}:[0-9a-f]{64}"));
  EXPECT_TRUE(is_hash(stored));
  EXPECT_EQ(verify("pässword", stored), Verdict::match);
  EXPECT_EQ(verify("Pässword", stored), Verdict::mismatch);
  EXPECT_NE(hash("pässword"), stored);
}

TEST(Password, AgreesWithTheVectorOfRfc7914) {
  EXPECT_EQ(verify("password",
                   "scrypt:10:8:16:4e61436c:"
                   "fdbabe1c9d3472007856e7190d01e9fe7c6ad7cbc8237830e77376634b373162"),
            Verdict::match);
}

TEST(Password, RefusesADamagedOrRuinousHash) {
  const std::string key(64, 'a');
  EXPECT_TRUE(is_hash("scrypt:4:1:1:00:" + key));
  for (const std::string& text : std::initializer_list<std::string>{
           "", "secret", "scrypt", "scrypt:4:1:1:00:", "scrypt:4:1:1:00:aa", "scrypt:4:1:1::" + key,
           "scrypt:4:1:1:0:" + key, "scrypt:4:1:1:zz:" + key, "scrypt:0:1:1:00:" + key,
           "scrypt:4:0:1:00:" + key, "scrypt:4:1:-1:00:" + key, "scrypt:4x:1:1:00:" + key,
           "scrypt:24:64:1:00:" + key, "scrypt:99:1:1:00:" + key, "scrypt:4:1:1:00:" + key + ":"}) {
    EXPECT_FALSE(is_hash(text)) << text;
    EXPECT_EQ(verify("secret", text), Verdict::unreadable) << text;
  }
}

// As Tomcat 11's digest.sh and OpenLDAP's slappasswd print them.
TEST(Password, VerifiesWhatTomcatsCredentialHandlersStore) {
  for (const auto& [algorithm, stored] : std::initializer_list<std::pair<const char*, const char*>>{
           {"MD5", "8e1843033a0f6ee52e2f618aa8ebbef4"},
           {"md5", "8E1843033A0F6EE52E2F618AA8EBBEF4"},
           {"SHA-256",
            "baf14580c006e518$3$1ebaa2e70d1c0a41b825e03e571f5002229e10d8b157ac2c2955355565611996"},
           {"SHA-512",
            "$5$781bb7b694aa165986ba43c79edd3a7cc935e010742c49febd04e0051edb15488d8ac47e61aa6be6bcb"
            "8bf2a532ebd4bcce6c93c0dd10c6bd0f2aa94e9cf711d"},
           {"PBKDF2WithHmacSHA512",
            "16458a7bfc4a31a2$100$f092e3a9ac955aa9f3b769f368e3c65ca944d3e9"},
           {"", "{SSHA}jvAFB10ogk+8GezpuKl+QaHaUXNjc0Kf"},
           {"", "{SHA}I7dElEdfX4dJgLdnbVEeI9iG2mQ="},
           {"", "{MD5}jhhDAzoPbuUuL2GKqOu+9A=="},
           {"plain", "pässword"}}) {
    EXPECT_EQ(verify("pässword", stored, algorithm), Verdict::match) << stored;
    EXPECT_EQ(verify("password", stored, algorithm), Verdict::mismatch) << stored;
  }
}

TEST(Password, NeverTakesAStoredValueAsItsOwnPassword) {
  const std::string md5 = "8e1843033a0f6ee52e2f618aa8ebbef4";
  EXPECT_EQ(verify(md5, md5), Verdict::unreadable);
  EXPECT_EQ(verify(md5, md5, "MD5"), Verdict::mismatch);
  EXPECT_EQ(verify("pässword", md5, "SHA-256"), Verdict::unreadable);
  EXPECT_EQ(verify("", "", "plain"), Verdict::unreadable);
  for (const char* stored :
       {"", "00$1$", "00$0$8e1843033a0f6ee52e2f618aa8ebbef4", "{SSHA}", "{SHA}=="}) {
    EXPECT_EQ(verify("secret", stored, "PBKDF2WithHmacSHA1"), Verdict::unreadable) << stored;
  }
}

TEST(Password, KnowsItsAlgorithms) {
  EXPECT_TRUE(is_algorithm("sha-256"));
  EXPECT_TRUE(is_algorithm("plain"));
  EXPECT_FALSE(is_algorithm("bcrypt"));
  EXPECT_FALSE(is_algorithm(""));
}

TEST(Password, MakesAndRecognisesDigests) {
  // The first hash in the example of RFC 2617.
  const std::string md5 = digest("MD5", "Mufasa", "testrealm@host.com", "Circle Of Life");
  EXPECT_EQ(md5, "MD5:939e7578ed9e3c518a452acee763bce9:testrealm@host.com");
  EXPECT_TRUE(is_digest(md5));
  EXPECT_TRUE(is_digest(digest("SHA-256", "clerk", "a:b", "secret")));
  EXPECT_FALSE(is_digest("secret"));
  EXPECT_FALSE(is_digest("MD5:939e7578ed9e3c518a452acee763bce9"));
  EXPECT_FALSE(is_digest("SHA-256:939e7578ed9e3c518a452acee763bce9:realm"));
}

}  // namespace
}  // namespace cattery::password
