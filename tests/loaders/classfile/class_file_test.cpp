#include "loaders/classfile/class_file.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "loaders/classfile/annotation.h"
#include "loaders/classfile/names.h"
#include "tests/support/archives.h"

namespace cattery::classfile {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class ClassFileTest : public testing::Test {
 protected:
  const std::string bytes = test::class_bytes("fixtures.descriptor.Sample");
  const ClassFile file = parse(bytes);
};

TEST_F(ClassFileTest, ReadsNamesAndSupertypes) {
  EXPECT_EQ(file.major_version, 61);
  EXPECT_EQ(file.name, "fixtures/descriptor/Sample");
  EXPECT_EQ(file.super_name, "java/util/ArrayList");
  EXPECT_THAT(file.interfaces, ElementsAre("java/io/Serializable", "java/util/function/Supplier"));
  EXPECT_FALSE(file.is_annotation());
  EXPECT_TRUE(parse(test::class_bytes("fixtures.descriptor.Sample$Values")).is_annotation());
}

TEST_F(ClassFileTest, ReadsMembersWithTheirAnnotations) {
  const Member& field = file.fields.at(0);
  EXPECT_EQ(field.name, "BIG");
  EXPECT_EQ(field.descriptor, "J");
  EXPECT_EQ(runtime_annotations(file.pool, field.attributes).at(0).type, "java.lang.Deprecated");
  const Member& method = file.methods.at(1);
  EXPECT_EQ(method.descriptor, "()Ljava/lang/Runnable;");
  EXPECT_EQ(runtime_annotations(file.pool, method.attributes).at(0).get<bool>("forRemoval"), true);
}

TEST_F(ClassFileTest, ReadsEveryKindOfAnnotationValue) {
  std::vector<Annotation> annotations = runtime_annotations(file.pool, file.attributes);
  ASSERT_EQ(annotations.size(), 1);
  const Annotation& values = annotations.front();
  EXPECT_EQ(values.type, "fixtures.descriptor.Sample$Values");
  EXPECT_EQ(values.get<bool>("flag"), true);
  EXPECT_EQ(values.get<std::int64_t>("letter"), 'x');
  EXPECT_EQ(values.get<std::int64_t>("small"), -2);
  EXPECT_EQ(values.get<std::int64_t>("large"), std::int64_t{1} << 40);
  EXPECT_EQ(values.get<double>("half"), 0.5);
  EXPECT_EQ(values.get<double>("quarter"), 0.25);
  EXPECT_THAT(values.all<std::string>("texts"), ElementsAre("café", "\0😺한"s));
  EXPECT_EQ(values.get<EnumConstant>("state").value().type, "java.lang.Thread$State");
  EXPECT_EQ(values.get<EnumConstant>("state").value().name, "NEW");
  EXPECT_EQ(values.all<ClassLiteral>("types").at(0).name, values.type);
  EXPECT_EQ(values.all<ClassLiteral>("types").at(1).name, "[I");
  EXPECT_EQ(values.get<Annotation>("nested").value().get<std::string>("since"), "9");
  EXPECT_EQ(values.get<std::int64_t>("unset"), std::nullopt);
  EXPECT_EQ(values.get<bool>("texts"), std::nullopt);
}

TEST_F(ClassFileTest, RefusesAFileOfAnyOtherLength) {
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(parse(bytes.substr(0, size)), FormatError) << size;
  }
  EXPECT_THROW(parse(bytes + '\0'), FormatError);
}

TEST_F(ClassFileTest, AChangedByteGivesAResultOrAFormatError) {
  int refused = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    for (char byte : {'\x00', '\x01', '\xED', '\xFF'}) {
      std::string damaged = bytes;
      damaged[i] = byte;
      try {
        ClassFile result = parse(damaged);
        runtime_annotations(result.pool, result.attributes);
      } catch (const FormatError&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(AnnotationLimits, StopDeepNestingAndHugeValues) {
  std::string constants = "\0\2\1\xFF\xFF"s + std::string(0xFFFF, 'x');
  Reader reader(constants);
  ConstantPool pool(reader);
  auto reading = [&](const std::string& start, const std::string& item) {
    std::string data = "\0\1\0\1\0\1\0\1"s + start;  // One annotation with one element.
    for (int i = 0; i < 0xFFFF; ++i) data += item;
    return [&pool, data] { runtime_annotations(pool, {{"RuntimeVisibleAnnotations", data}}); };
  };
  EXPECT_THAT(reading("", "[\0\1"s), ThrowsMessage<FormatError>(HasSubstr("too deeply")));
  EXPECT_THAT(reading("[\xFF\xFF", "s\0\1"s), ThrowsMessage<FormatError>(HasSubstr("too large")));
}

TEST(Names, ASurrogateWithoutItsPartnerIsReplaced) {
  EXPECT_EQ(to_utf8("a\xED\xA0\xBDz\xED\xB8\xBA"), "a\uFFFDz\uFFFD");
}

}  // namespace
}  // namespace cattery::classfile
