#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loaders/classfile/constant_pool.h"

// The structure of a class file of any version. Everything here is a view of the parsed bytes, and
// is valid as long as they are. Names are internal ones, in modified UTF-8: see names.h.
namespace cattery::classfile {

// Its data is left undecoded, so a scan pays nothing for code and debugging tables.
struct Attribute {
  std::string_view name;
  std::string_view data;
};

struct Member {
  std::uint16_t access = 0;
  std::string_view name;
  std::string_view descriptor;
  std::vector<Attribute> attributes;
};

struct ClassFile {
  std::uint16_t minor_version = 0;
  std::uint16_t major_version = 0;
  ConstantPool pool;
  std::string_view after_pool;  // The rest of the file.
  std::uint16_t access = 0;
  std::string_view name;
  std::string_view super_name;  // Empty for Object and module-info.
  std::vector<std::string_view> interfaces;
  std::vector<Member> fields;
  std::vector<Member> methods;
  std::vector<Attribute> attributes;

  bool is_annotation() const { return (access & 0x2000) != 0; }
};

// Their count, and then each. Throws FormatError.
std::vector<Attribute> read_attributes(Reader& reader, const ConstantPool& pool);

// Throws FormatError. It checks the structure only: verifying is the JVM's job.
ClassFile parse(std::string_view bytes);

}  // namespace cattery::classfile
