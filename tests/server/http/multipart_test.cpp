#include "server/http/multipart.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace cattery::http {
namespace {

using Kind = MultipartError::Kind;
using Parsed = std::variant<std::vector<Part>, MultipartError>;

constexpr std::string_view kFormType = "multipart/form-data; boundary=XyZ";

std::string form_part(const std::string& parameters, const std::string& content) {
  return "--XyZ\r\nContent-Disposition: form-data; " + parameters + "\r\n\r\n" + content + "\r\n";
}
std::string upload_part(const std::string& content) {
  return form_part("name=f; filename=f.bin", content);
}
std::string closed(const std::string& parts) { return parts + "--XyZ--\r\n"; }

class Multipart : public ::testing::Test {
 protected:
  Parsed parse(std::string_view body, std::size_t piece = 7, std::string_view type = kFormType) {
    MultipartParser parser(type, std::nullopt, limits_);
    for (std::size_t at = 0; at < body.size(); at += piece) parser.feed(body.substr(at, piece));
    return parser.finish();
  }
  std::vector<Part> parts(std::string_view body, std::size_t piece = 7) {
    return std::get<std::vector<Part>>(parse(body, piece));
  }
  std::optional<Kind> fault(std::string_view body, std::string_view type = kFormType) {
    const Parsed parsed = parse(body, 7, type);
    const auto* error = std::get_if<MultipartError>(&parsed);
    return error ? std::optional(error->kind) : std::nullopt;
  }
  Part part_with(const std::string& parameters) {
    return parts(closed(form_part(parameters, ""))).at(0);
  }

  test::TempDir folder_;
  MultipartLimits limits_{.location = folder_.path(), .file_size_threshold = 100};
};

TEST_F(Multipart, GivesTheSamePartsHoweverTheBodyIsCut) {
  const std::string tricky("\r\r\n--Xy\r\n-\0--XyZ\n--XyZ\r", 23);
  const std::string body =
      "preamble\r\n" + form_part("name=\"a\"", "one") +
      "--XyZ \t\r\ncontent-disposition: form-data;\r\n name=b; filename=\"b.txt\"\r\n"
      "Content-Type: text/plain\r\n\r\n" +
      tricky + "\r\n" + closed(form_part("name=a", "")) + "epilogue";
  for (std::size_t piece = 1; piece <= body.size(); ++piece) {
    const auto all = parts(body, piece);
    ASSERT_EQ(all.size(), 3) << piece;
    EXPECT_EQ(all[0].name, "a");
    EXPECT_EQ(all[0].content, "one");
    EXPECT_EQ(all[0].filename, std::nullopt);
    EXPECT_EQ(all[1].filename, "b.txt");
    EXPECT_EQ(all[1].fields.find("content-type"), "text/plain");
    EXPECT_EQ(all[1].content, tricky);
    EXPECT_EQ(all[1].size, tricky.size());
    EXPECT_EQ(all[2].content, "");
  }
}

TEST_F(Multipart, MovesOnlyLargeUploadsToFiles) {
  const std::string large = std::string(100, 'a') + "b";
  const auto all = parts(closed(upload_part(large) + upload_part(large.substr(1)) +
                                form_part("name=text", large) + upload_part(large + large)));
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(all[0].file.parent_path(), folder_.path());
  EXPECT_EQ(test::read_file(all[0].file), large);
  EXPECT_EQ(all[0].content, "");
  EXPECT_EQ(all[1].content, large.substr(1));
  EXPECT_EQ(all[2].content, large);
  EXPECT_EQ(test::read_file(all[3].file), large + large);
}

TEST_F(Multipart, ReadsFileNamesAsClientsWriteThem) {
  EXPECT_EQ(part_with("filename=\"a; name=b.txt\"; name=f").name, "f");
  EXPECT_EQ(part_with("name=f; filename=\"\"").filename, "");
  EXPECT_EQ(part_with("name=f; FILENAME=\"é €.txt\"").filename, "é €.txt");
  EXPECT_EQ(part_with(R"(name=f; filename="say \"hi\".txt")").filename, "say \"hi\".txt");
  EXPECT_EQ(part_with(R"(name=f; filename="C:\tmp\a\")").filename, R"(C:\tmp\a\)");
  const Part extended = part_with("name=f; filename=e; filename*=utf-8'en'%E2%82%AC+.txt");
  EXPECT_EQ(extended.filename, "€+.txt");
  EXPECT_TRUE(extended.filename_is_utf8);
}

TEST_F(Multipart, LeavesOutPartsWithoutAName) {
  const auto all = parts(closed("--XyZ\r\n\r\nlost\r\n" + form_part("name=a", "kept")));
  ASSERT_EQ(all.size(), 1);
  EXPECT_EQ(all[0].content, "kept");
  EXPECT_TRUE(parts(closed("")).empty());
  EXPECT_TRUE(parts("").empty());
}

TEST_F(Multipart, NeedsItsFraming) {
  const std::string body = closed(form_part("name=a", "1"));
  EXPECT_EQ(fault(body, "multipart/form-data; charset=x;Boundary=\"XyZ\""), std::nullopt);
  EXPECT_EQ(fault(body, "multipart/form-data"), Kind::malformed);
  EXPECT_EQ(fault(body, "multipart/form-data; boundary=other"), Kind::malformed);
  EXPECT_EQ(fault(closed("--XyZ\r\nno colon\r\n\r\n\r\n")), Kind::malformed);
  EXPECT_EQ(fault(closed("--XyZmore\r\n\r\n\r\n")), Kind::malformed);
  for (std::size_t size = 1; size < body.size() - 2; ++size) {
    EXPECT_EQ(fault(body.substr(0, size)), Kind::malformed) << size;
  }
}

TEST_F(Multipart, LimitsAPartAndLeavesNoFileBehind) {
  limits_.max_file_size = 200;
  const std::string full = upload_part(std::string(200, 'a'));
  EXPECT_EQ(fault(closed(full + upload_part(std::string(201, 'a')))), Kind::too_large);
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
  EXPECT_EQ(fault(closed(full + full)), std::nullopt);
}

TEST_F(Multipart, LimitsTheRequestBeforeOrWhileItIsRead) {
  const std::string body = closed(upload_part("abc"));
  limits_.max_request_size = std::ssize(body);
  EXPECT_EQ(fault(body), std::nullopt);
  EXPECT_EQ(fault(body + " "), Kind::too_large);
  EXPECT_FALSE(MultipartParser(kFormType, body.size(), limits_).failed());
  EXPECT_TRUE(MultipartParser(kFormType, body.size() + 1, limits_).failed());
}

TEST_F(Multipart, LimitsWhatStaysInMemory) {
  limits_.max_parts = 2;
  limits_.max_head_size = 100;
  limits_.max_form_size = 500;
  const std::string text = form_part("name=a", std::string(300, 'a'));
  EXPECT_EQ(fault(closed(text + upload_part(std::string(900, 'a')))), std::nullopt);
  EXPECT_EQ(fault(closed(text + text)), Kind::too_large);
  EXPECT_EQ(fault(closed(upload_part("") + upload_part("") + upload_part(""))), Kind::too_large);
  EXPECT_EQ(fault(closed(form_part("name=" + std::string(100, 'a'), ""))), Kind::too_large);
}

TEST_F(Multipart, NamesTheFolderThatItCannotWriteTo) {
  limits_.location /= "absent";
  const auto error = std::get<MultipartError>(parse(closed(upload_part(std::string(101, 'a')))));
  EXPECT_EQ(error.kind, Kind::storage);
  EXPECT_THAT(error.message, ::testing::EndsWith("absent: No such file or directory"));
}

}  // namespace
}  // namespace cattery::http
