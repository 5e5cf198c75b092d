#include "loaders/classfile/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "loaders/classfile/class_file.h"
#include "loaders/classfile/names.h"
#include "loaders/classfile/string_switch.h"

namespace cattery::classfile {
namespace {

constexpr std::size_t kLargestU2 = 0xffff;

std::string u2_bytes(std::size_t value) {
  if (value > kLargestU2) throw Unfit("its constants would outgrow the limits of a class file");
  return {static_cast<char>(value >> 8), static_cast<char>(value)};
}

class Rewriter {
 public:
  explicit Rewriter(std::string_view bytes)
      : bytes_(bytes), file_(parse(bytes)), constants_(file_.pool.constants()) {}

  void rename_texts(const Rename& rename) {
    for (Constant& constant : constants_) {
      if (constant.tag != Tag::utf8) continue;
      if (auto text = rename(constant.data)) constant.data = keep(std::move(*text));
    }
  }

  // The old name and its pairing with the descriptor may serve other members too, so they stay.
  void redirect_calls(std::span<const Redirect> redirects) {
    for (std::size_t index = 0; index < file_.pool.constants().size(); ++index) {
      const Tag tag = constants_[index].tag;
      if (tag != Tag::method_ref && tag != Tag::interface_method_ref) continue;
      Reader call(constants_[index].data);
      const std::uint16_t owner = call.u2();
      Reader member(file_.pool.data(call.u2(), Tag::name_and_type));
      const auto found = std::ranges::find_if(
          redirects, [name = new_text(member.u2()),
                      owner_name = new_text(Reader(file_.pool.data(owner, Tag::class_ref)).u2())](
                         const Redirect& redirect) {
            return redirect.from == name && redirect.owner == owner_name;
          });
      if (found == redirects.end()) continue;
      const std::string name = add(Tag::utf8, std::string(found->to));
      const std::string pair = add(Tag::name_and_type, name + u2_bytes(member.u2()));
      constants_[index].data = keep(u2_bytes(owner) + pair);
    }
  }

  bool has_changes() const { return !kept_.empty(); }

  std::string write() const {
    constexpr std::size_t kMagicAndVersion = 8;
    std::string out(bytes_.substr(0, kMagicAndVersion));
    out += u2_bytes(constants_.size());
    for (const auto& [tag, data] : constants_) {
      if (tag == Tag{}) continue;
      out += static_cast<char>(tag);
      if (tag == Tag::utf8) out += u2_bytes(data.size());
      out += data;
    }
    return out + rehashed_rest();
  }

 private:
  std::string_view keep(std::string data) { return kept_.emplace_back(std::move(data)); }

  // Returns the new constant's index, as it is stored.
  std::string add(Tag tag, std::string data) {
    constants_.push_back({tag, keep(std::move(data))});
    return u2_bytes(constants_.size() - 1);
  }

  std::string_view new_text(std::uint16_t index) const {
    file_.pool.text(index);  // Checks the index.
    return constants_[index].data;
  }

  std::string rehashed_rest() const {
    std::map<std::int32_t, std::int32_t> new_codes;
    for (const auto& [tag, data] : constants_) {
      if (tag != Tag::string) continue;
      const std::uint16_t index = Reader(data).u2();
      const std::string_view old_text = file_.pool.text(index);
      if (old_text != new_text(index)) new_codes[hash_code(old_text)] = hash_code(new_text(index));
    }
    std::string rest(file_.after_pool);
    if (new_codes.empty()) return rest;
    for (const Member& method : file_.methods) {
      const auto attribute = std::ranges::find(method.attributes, "Code", &Attribute::name);
      if (attribute == method.attributes.end()) continue;
      Reader reader(attribute->data);
      reader.u4();  // The sizes of the stack and the locals.
      const std::string_view code = reader.bytes(reader.u4());
      rehash_switches({rest.data() + (code.data() - file_.after_pool.data()), code.size()},
                      file_.pool, new_codes);
    }
    return rest;
  }

  std::string_view bytes_;
  ClassFile file_;
  std::vector<Constant> constants_;
  std::deque<std::string> kept_;  // The data of the constants that are new or changed.
};

// Two names may have become one, which the JVM would refuse.
void check_distinct(const ClassFile& file) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  const auto add = [&](std::string_view name, std::string_view descriptor) {
    if (seen.emplace(name, descriptor).second) return;
    throw Unfit(fmt::format("it would have {} twice", binary_name(name)));
  };
  for (const std::string_view name : file.interfaces) add(name, "");
  for (const Member& field : file.fields) add(field.name, field.descriptor);
  for (const Member& method : file.methods) add(method.name, method.descriptor);
}

}  // namespace

std::optional<std::string> rewrite(std::string_view bytes, const Rename& rename,
                                   std::span<const Redirect> redirects) {
  Rewriter rewriter(bytes);
  rewriter.rename_texts(rename);
  rewriter.redirect_calls(redirects);
  if (!rewriter.has_changes()) return std::nullopt;
  std::string result = rewriter.write();
  check_distinct(parse(result));
  return result;
}

}  // namespace cattery::classfile
