#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cattery::test {

// Writes a small HPROF file.
class DumpBuilder {
 public:
  using Id = std::uint64_t;

  // Its fields are references, but for those named "id" and "timestamp", which are longs.
  void type(Id id, const std::string& name, Id super, Id loader,
            const std::vector<std::string>& fields, const std::map<std::string, Id>& statics = {}) {
    top_ += record(0x02, number(id, 4) + number(id) + number(0, 4) + symbol(name));
    heap_ += '\x20' + number(id) + number(0, 4) + numbers({super, loader, 0, 0, 0, 0}) +
             number(0, 4) + number(0, 2) + number(statics.size(), 2);
    for (const auto& [field, value] : statics) heap_ += symbol(field) + '\x02' + number(value);
    heap_ += number(fields.size(), 2);
    for (const std::string& field : fields) {
      heap_ += symbol(field) + (field == "id" || field == "timestamp" ? '\x0b' : '\x02');
    }
  }

  void instance(Id id, Id type, const std::vector<Id>& values) {
    heap_ += '\x21' + number(id) + number(0, 4) + number(type) + number(8 * values.size(), 4) +
             numbers(values);
  }

  void array(Id id, Id type, const std::vector<Id>& elements) {
    heap_ += '\x22' + number(id) + number(0, 4) + number(elements.size(), 4) + number(type) +
             numbers(elements);
  }

  void jni_global(Id object) { heap_ += '\x01' + numbers({object, 0}); }
  void jdk_class(Id type) { heap_ += '\x05' + number(type); }

  // The thread "", with one frame that holds `object`.
  void local(Id object, Id type, const std::string& method) {
    const std::string names = symbol(method) + symbol("()V") + symbol("Source.java");
    top_ += record(0x04, number(1) + names + number(type, 4) + number(12, 4));
    top_ += record(0x05, number(7, 4) + number(1, 4) + number(1, 4) + number(1));
    heap_ += '\x08' + number(0) + number(1, 4) + number(7, 4);
    heap_ += '\x03' + number(object) + number(1, 4) + number(0, 4);
  }

  std::string bytes() const {
    return std::string("JAVA PROFILE 1.0.2") + '\0' + number(8, 4) + number(0) + symbols_ + top_ +
           record(0x1c, heap_) + record(0x2c, "");
  }

 private:
  static std::string number(std::uint64_t value, int size = 8) {
    std::string bytes;
    while (size-- > 0) bytes += static_cast<char>(value >> 8 * size);
    return bytes;
  }

  static std::string numbers(const std::vector<Id>& values) {
    std::string bytes;
    for (const Id value : values) bytes += number(value);
    return bytes;
  }

  static std::string record(char tag, const std::string& body) {
    return tag + number(0, 4) + number(body.size(), 4) + body;
  }

  std::string symbol(const std::string& text) {
    std::string id = number(--next_symbol_);
    symbols_ += record(0x01, id + text);
    return id;
  }

  Id next_symbol_ = 1 << 20;
  std::string symbols_;
  std::string top_;
  std::string heap_;
};

}  // namespace cattery::test
