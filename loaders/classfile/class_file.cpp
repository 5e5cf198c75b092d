#include "loaders/classfile/class_file.h"

namespace cattery::classfile {
namespace {

std::vector<Member> read_members(Reader& reader, const ConstantPool& pool) {
  std::vector<Member> members(reader.u2());
  for (Member& member : members) {
    member.access = reader.u2();
    member.name = pool.text(reader.u2());
    member.descriptor = pool.text(reader.u2());
    member.attributes = read_attributes(reader, pool);
  }
  return members;
}

}  // namespace

std::vector<Attribute> read_attributes(Reader& reader, const ConstantPool& pool) {
  std::vector<Attribute> attributes(reader.u2());
  for (Attribute& attribute : attributes) {
    attribute.name = pool.text(reader.u2());
    attribute.data = reader.bytes(reader.u4());
  }
  return attributes;
}

ClassFile parse(std::string_view bytes) {
  Reader reader(bytes);
  if (reader.u4() != 0xCAFEBABE) throw FormatError("it does not start like a class file");
  ClassFile file;
  file.minor_version = reader.u2();
  file.major_version = reader.u2();
  file.pool = ConstantPool(reader);
  file.after_pool = reader.rest();
  file.access = reader.u2();
  file.name = file.pool.class_name(reader.u2());
  if (std::uint16_t index = reader.u2(); index != 0) file.super_name = file.pool.class_name(index);
  file.interfaces.resize(reader.u2());
  for (std::string_view& name : file.interfaces) name = file.pool.class_name(reader.u2());
  file.fields = read_members(reader, file.pool);
  file.methods = read_members(reader, file.pool);
  file.attributes = read_attributes(reader, file.pool);
  reader.expect_end();
  return file;
}

}  // namespace cattery::classfile
