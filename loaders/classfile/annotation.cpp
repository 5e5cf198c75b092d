#include "loaders/classfile/annotation.h"

#include "loaders/classfile/names.h"

namespace cattery::classfile {
namespace {

// Section 4.7.16 of the JVM specification.
class AnnotationReader {
 public:
  AnnotationReader(const ConstantPool& pool, Reader& reader) : pool_(pool), reader_(reader) {}

  std::vector<Annotation> read_all() {
    std::vector<Annotation> annotations;
    for (int left = reader_.u2(); left > 0; --left) annotations.push_back(read_annotation(0));
    return annotations;
  }

  Annotation read_annotation(int depth) {
    Annotation annotation{type_name(read_text()), {}};
    for (int left = reader_.u2(); left > 0; --left) {
      read_value(to_utf8(read_text()), annotation, depth);
    }
    return annotation;
  }

  void read_value(const std::string& element, Annotation& into, int depth) {
    if (depth > kDeepest) throw FormatError("an annotation is nested too deeply");
    auto add = [&](auto value) {
      count_text(element);
      ElementValue& entry = into.values.emplace_back();
      entry.element = element;
      entry.value = std::move(value);
    };
    switch (reader_.u1()) {
      case 'Z':
        return add(pool_.int_value(reader_.u2()) != 0);
      case 'B':
      case 'C':
      case 'I':
      case 'S':
        return add(std::int64_t{pool_.int_value(reader_.u2())});
      case 'J':
        return add(pool_.long_value(reader_.u2()));
      case 'F':
        return add(double{pool_.float_value(reader_.u2())});
      case 'D':
        return add(pool_.double_value(reader_.u2()));
      case 's':
        return add(to_utf8(read_text()));
      case 'e':
        return add(EnumConstant{type_name(read_text()), to_utf8(read_text())});
      case 'c':
        return add(ClassLiteral{type_name(read_text())});
      case '@':
        return add(read_annotation(depth + 1));
      case '[': {
        const int count = reader_.u2();
        if (count == 0) add(std::monostate());
        for (int left = count; left > 0; --left) read_value(element, into, depth + 1);
        return;
      }
      default:
        throw FormatError("an annotation has a value of an unknown kind");
    }
  }

 private:
  static constexpr int kDeepest = 64;
  // Many values can share one long constant, so a small file could otherwise fill the memory.
  static constexpr std::size_t kMostText = 16 << 20;

  std::string_view read_text() { return count_text(pool_.text(reader_.u2())); }

  std::string_view count_text(std::string_view text) {
    text_size_ += text.size();
    if (text_size_ > kMostText) throw FormatError("its annotations are too large");
    return text;
  }

  const ConstantPool& pool_;
  Reader& reader_;
  std::size_t text_size_ = 0;
};

}  // namespace

Annotation read_annotation(const ConstantPool& pool, Reader& reader) {
  return AnnotationReader(pool, reader).read_annotation(0);
}

Annotation read_default_value(const ConstantPool& pool, Reader& reader) {
  Annotation holder;
  AnnotationReader(pool, reader).read_value("", holder, 0);
  return holder;
}

std::vector<Annotation> runtime_annotations(const ConstantPool& pool,
                                            const std::vector<Attribute>& attributes) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == "RuntimeVisibleAnnotations") {
      Reader reader(attribute.data);
      return AnnotationReader(pool, reader).read_all();
    }
  }
  return {};
}

}  // namespace cattery::classfile
