#include "loaders/classfile/describe.h"

#include <fmt/format.h>

#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <functional>
#include <map>

#include "loaders/classfile/names.h"
#include "loaders/classfile/wording.h"

namespace cattery::classfile {
namespace {

namespace json = boost::json;

// Reads one attribute's data. A Layout reads one value from it.
struct Cursor {
  const ConstantPool& pool;
  Reader reader;
  int depth = 0;
};
using Layout = std::function<json::value(Cursor&)>;

json::value describe_attribute(const ConstantPool& pool, const Attribute& attribute, int depth);

json::value as_json(std::string_view text) {
  return json::string(
      boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size()));
}

json::value as_byte(Cursor& in) { return in.reader.u1(); }

json::value as_number(Cursor& in) { return in.reader.u2(); }

json::value as_bits(Cursor& in) { return as_json(fmt::format("{:#06x}", in.reader.u2())); }

json::value as_constant(Cursor& in) {
  const std::uint16_t index = in.reader.u2();
  return index == 0 ? json::value() : as_json(constant_text(in.pool, index));
}

Layout as_access(Flagged owner) {
  return [owner](Cursor& in) { return as_json(access_text(in.reader.u2(), owner)); };
}

json::value as_annotation(Cursor& in) {
  return as_json(annotation_text(read_annotation(in.pool, in.reader)));
}

json::value as_default(Cursor& in) {
  return as_json(annotation_text(read_default_value(in.pool, in.reader)));
}

Layout as_list(Layout item, Layout count = as_number) {
  return [item = std::move(item), count = std::move(count)](Cursor& in) {
    json::array items;
    for (int left = count(in).to_number<int>(); left > 0; --left) items.push_back(item(in));
    return json::value(std::move(items));
  };
}

Layout as_object(std::vector<std::pair<std::string_view, Layout>> fields) {
  return [fields = std::move(fields)](Cursor& in) {
    json::object object;
    for (const auto& [name, field] : fields) object[name] = field(in);
    return json::value(std::move(object));
  };
}

// A table may come in several attributes of one name.
json::value describe_attributes(const ConstantPool& pool, const std::vector<Attribute>& attributes,
                                int depth = 0) {
  json::object all;
  for (const Attribute& attribute : attributes) {
    json::value value = describe_attribute(pool, attribute, depth);
    json::value& slot = all[to_utf8(attribute.name)];
    if (slot.is_array() && value.is_array()) {
      for (json::value& row : value.get_array()) slot.get_array().push_back(std::move(row));
    } else {
      slot = std::move(value);
    }
  }
  return all;
}

json::value as_attributes(Cursor& in) {
  if (in.depth > 0) throw FormatError("its attributes are nested too deeply");
  return describe_attributes(in.pool, read_attributes(in.reader, in.pool), in.depth + 1);
}

json::value as_instructions(Cursor& in) {
  constexpr std::size_t kLongestShown = 1000;  // The pool has it whole.
  json::array rows;
  for (const Instruction& each : decode(in.reader.bytes(in.reader.u4()))) {
    rows.push_back(json::object{
        {"offset", each.offset},
        {"name", std::string(each.name) + (each.is_wide ? "_w" : "")},
        {"operands", operands_text(each)},
        {"constant",
         each.has_constant()
             ? as_json(constant_text(in.pool, each.operands.front()).substr(0, kLongestShown))
             : json::value()}});
  }
  return rows;
}

json::value as_verification_type(Cursor& in) {
  static constexpr std::array kPlain{
      "top", "int", "float", "double", "long", "null", "uninitialized this"};
  const std::size_t tag = in.reader.u1();
  if (tag < kPlain.size()) return kPlain[tag];
  if (tag == kPlain.size()) return as_constant(in);
  if (tag > kPlain.size() + 1) throw FormatError("a stack map has an unknown type");
  return as_json(fmt::format("uninitialized {}", in.reader.u2()));
}

// Section 4.7.4. The types below 128 hold the distance from the frame before.
json::value as_frame(Cursor& in) {
  const int type = in.reader.u1();
  if (type >= 128 && type < 247) throw FormatError("a stack map has an unknown frame");
  const int delta = type < 128 ? type % 64 : in.reader.u2();
  const auto types = [&](int count) {
    const Layout given = [count](Cursor&) { return json::value(count); };
    return as_list(as_verification_type, type == 255 ? Layout(as_number) : given)(in);
  };
  const bool has_one_on_stack = (type >= 64 && type < 128) || type == 247;
  std::string kind = type == 255 ? "full" : type > 251 ? "append" : "same";
  if (type > 247 && type < 251) kind = fmt::format("chop {}", 251 - type);
  return json::object{{"offset_delta", delta},
                      {"kind", kind},
                      {"locals", types(type - 251)},
                      {"stack", types(has_one_on_stack ? 1 : 0)}};
}

// Section 4.7.20: its type and what that needs, then the path into the annotated type.
json::value as_target(Cursor& in) {
  const std::string_view all = in.reader.rest();
  const int type = in.reader.u1();
  if (type == 0x40 || type == 0x41) {
    in.reader.bytes(std::size_t{6} * in.reader.u2());
  } else if (type < 0x13 || type > 0x15) {
    in.reader.bytes(type <= 0x01 || type == 0x16 ? 1 : type >= 0x47 ? 3 : 2);
  }
  in.reader.bytes(std::size_t{2} * in.reader.u1());
  const std::vector<std::uint8_t> bytes(all.begin(), all.end() - in.reader.rest().size());
  return as_json(fmt::format("{:02x}", fmt::join(bytes, " ")));
}

Layout as_variables(std::string_view type) {
  return as_list(as_object({{"start", as_number},
                            {"length", as_number},
                            {"name", as_constant},
                            {type, as_constant},
                            {"slot", as_number}}));
}

std::map<std::string_view, Layout> make_layouts() {
  const Layout constants = as_list(as_constant);
  const Layout annotations = as_list(as_annotation);
  const Layout type_annotations =
      as_list(as_object({{"target", as_target}, {"annotation", as_annotation}}));
  const Layout marker = [](Cursor&) { return json::value(true); };
  const Layout packages =
      as_list(as_object({{"package", as_constant}, {"flags", as_bits}, {"to", constants}}));
  return {
      {"AnnotationDefault", as_default},
      {"BootstrapMethods", as_list(as_object({{"method", as_constant}, {"arguments", constants}}))},
      {"Code", as_object({{"max_stack", as_number},
                          {"max_locals", as_number},
                          {"instructions", as_instructions},
                          {"handlers", as_list(as_object({{"start", as_number},
                                                          {"end", as_number},
                                                          {"target", as_number},
                                                          {"type", as_constant}}))},
                          {"attributes", as_attributes}})},
      {"ConstantValue", as_constant},
      {"Deprecated", marker},
      {"EnclosingMethod", as_object({{"class", as_constant}, {"method", as_constant}})},
      {"Exceptions", constants},
      {"InnerClasses", as_list(as_object({{"class", as_constant},
                                          {"outer", as_constant},
                                          {"name", as_constant},
                                          {"access", as_access(Flagged::type)}}))},
      {"LineNumberTable", as_list(as_object({{"offset", as_number}, {"line", as_number}}))},
      {"LocalVariableTable", as_variables("descriptor")},
      {"LocalVariableTypeTable", as_variables("signature")},
      {"MethodParameters",
       as_list(as_object({{"name", as_constant}, {"access", as_access(Flagged::parameter)}}),
               as_byte)},
      {"Module",
       as_object(
           {{"name", as_constant},
            {"flags", as_bits},
            {"version", as_constant},
            {"requires",
             as_list(as_object(
                 {{"module", as_constant}, {"flags", as_bits}, {"version", as_constant}}))},
            {"exports", packages},
            {"opens", packages},
            {"uses", constants},
            {"provides", as_list(as_object({{"service", as_constant}, {"with", constants}}))}})},
      {"ModuleMainClass", as_constant},
      {"ModulePackages", constants},
      {"NestHost", as_constant},
      {"NestMembers", constants},
      {"PermittedSubclasses", constants},
      {"Record",
       as_list(as_object(
           {{"name", as_constant}, {"descriptor", as_constant}, {"attributes", as_attributes}}))},
      {"RuntimeInvisibleAnnotations", annotations},
      {"RuntimeInvisibleParameterAnnotations", as_list(annotations, as_byte)},
      {"RuntimeInvisibleTypeAnnotations", type_annotations},
      {"RuntimeVisibleAnnotations", annotations},
      {"RuntimeVisibleParameterAnnotations", as_list(annotations, as_byte)},
      {"RuntimeVisibleTypeAnnotations", type_annotations},
      {"Signature", as_constant},
      {"SourceDebugExtension",
       [](Cursor& in) { return as_json(to_utf8(in.reader.bytes(in.reader.rest().size()))); }},
      {"SourceFile", as_constant},
      {"StackMapTable", as_list(as_frame)},
      {"Synthetic", marker},
  };
}

json::value describe_attribute(const ConstantPool& pool, const Attribute& attribute, int depth) {
  static const std::map<std::string_view, Layout> layouts = make_layouts();
  const auto layout = layouts.find(attribute.name);
  if (layout == layouts.end()) return json::object{{"bytes", attribute.data.size()}};
  Cursor in{pool, Reader(attribute.data), depth};
  json::value value = layout->second(in);
  in.reader.expect_end();
  return value;
}

json::array describe_members(const ClassFile& file, const std::vector<Member>& members,
                             Flagged kind) {
  json::array all;
  for (const Member& member : members) {
    all.push_back(json::object{{"name", to_utf8(member.name)},
                               {"descriptor", to_utf8(member.descriptor)},
                               {"access", access_text(member.access, kind)},
                               {"attributes", describe_attributes(file.pool, member.attributes)}});
  }
  return all;
}

}  // namespace

json::value describe(const ClassFile& file) {
  json::array constants;
  for (std::size_t index = 1; index < file.pool.constants().size(); ++index) {
    const Tag tag = file.pool.constants()[index].tag;
    if (tag == Tag{}) continue;
    constants.push_back(json::object{
        {"index", index}, {"kind", kind_name(tag)}, {"value", constant_text(file.pool, index)}});
  }
  json::array interfaces;
  for (const std::string_view name : file.interfaces) interfaces.emplace_back(to_utf8(name));
  return json::object{
      {"name", to_utf8(file.name)},
      {"version", fmt::format("{}.{}", file.major_version, file.minor_version)},
      {"access", access_text(file.access, Flagged::type)},
      {"super", file.super_name.empty() ? json::value() : as_json(to_utf8(file.super_name))},
      {"interfaces", std::move(interfaces)},
      {"constants", std::move(constants)},
      {"fields", describe_members(file, file.fields, Flagged::field)},
      {"methods", describe_members(file, file.methods, Flagged::method)},
      {"attributes", describe_attributes(file.pool, file.attributes)}};
}

}  // namespace cattery::classfile
