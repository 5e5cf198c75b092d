#include "loaders/linkage/uses.h"

#include <algorithm>
#include <array>
#include <utility>

#include "loaders/classfile/bytecode.h"
#include "loaders/classfile/format.h"
#include "loaders/linkage/guards.h"

namespace cattery::linkage {
namespace {

using classfile::FormatError;
using classfile::Reader;
using classfile::Tag;
namespace opcode = classfile::opcode;

// Before it, any method of a class could set the class's final fields.
constexpr int kFirstWithStrictFinals = 53;

// One way in which code uses a constant.
struct Site {
  std::uint16_t constant = 0;
  Guard guard{};
  Action action = Action::mention;
  bool may_set_final = false;
};

constexpr auto rank_of = [](const Site& site) {
  return std::uint64_t{site.constant} << 32 | std::uint64_t{site.guard.bits} << 16 |
         static_cast<unsigned>(site.action) << 1 | unsigned{site.may_set_final};
};

class UseCollector {
 public:
  UseCollector(const classfile::ClassFile& file, Symbols& symbols)
      : file_(file),
        pool_(file.pool),
        symbols_(symbols),
        bootstraps_(classfile::bootstrap_methods(file)),
        texts_(pool_.constants().size()) {}

  std::vector<Use> collect() && {
    for (const classfile::Member& method : file_.methods) scan(method);
    std::ranges::sort(sites_, {}, rank_of);
    const auto repeats = std::ranges::unique(sites_, {}, rank_of);
    sites_.erase(repeats.begin(), repeats.end());
    uses_.reserve(sites_.size());
    // A site may add further ones. A list, unlike recursion, bears constants nested to any depth.
    for (std::size_t next = 0; next < sites_.size(); ++next) expand(Site(sites_[next]));
    uses_.shrink_to_fit();
    return std::move(uses_);
  }

 private:
  void scan(const classfile::Member& method) {
    const classfile::Code code = classfile::code_of(method);
    for (const classfile::Handler& handler : code.handlers) {
      if (handler.type != 0)
        sites_.push_back({.constant = handler.type, .action = Action::catch_type});
    }
    const Guards guards(code, pool_);
    const std::string_view bytes = code.instructions;
    std::uint16_t last_static_call = 0;
    for (std::size_t at = 0, size = 0; at < bytes.size(); at += size) {
      size = classfile::instruction_size(bytes, at);
      const std::uint16_t call_before = std::exchange(last_static_call, 0);
      Reader reader(bytes.substr(at));
      const std::uint8_t found = reader.u1();
      if (!classfile::takes_constant(found)) continue;
      Site site{found == opcode::kLdc ? std::uint16_t{reader.u1()} : reader.u2(), guards.at(at)};
      if (found >= opcode::kGetstatic && found <= opcode::kInvokeinterface) {
        site.action = static_cast<Action>(found - opcode::kGetstatic);
        site.may_set_final = may_set_final(method, site.action);
        if (site.action == Action::invoke_static) last_static_call = site.constant;
      } else if (found == opcode::kNew) {
        site.action = Action::instantiate;
      } else if (found == opcode::kCheckcast && casts_system_loader(call_before, site.constant)) {
        site.action = Action::cast_system_loader;
      } else if (tag_of(site.constant) == Tag::string) {
        continue;
      }
      sites_.push_back(site);
    }
  }

  bool may_set_final(const classfile::Member& method, Action action) const {
    if (action != Action::put_field && action != Action::put_static) return false;
    return file_.major_version < kFirstWithStrictFinals ||
           method.name == (action == Action::put_field ? "<init>" : "<clinit>");
  }

  bool casts_system_loader(std::uint16_t call, std::uint16_t type) {
    if (call == 0 || pool_.class_name(type) != "java/net/URLClassLoader") return false;
    const Use use = member_use({.constant = call, .action = Action::invoke_static});
    return use.member.name.text() == "getSystemClassLoader" && use.type.text().starts_with("java/");
  }

  void expand(const Site& site) {
    if (site.action < Action::mention) return add_member(site);
    const Tag tag = site.action == Action::mention ? tag_of(site.constant) : Tag::class_ref;
    Reader reader(pool_.data(site.constant, tag));
    switch (tag) {
      case Tag::class_ref:
        return add_type(text(reader.u2()), site);
      case Tag::method_type:
        return add_types_in(text(reader.u2()), site.guard);
      case Tag::method_handle:
        return add_handle(reader, site.guard);
      case Tag::dynamic:
      case Tag::invoke_dynamic: {
        const std::uint16_t bootstrap = reader.u2();
        const Signature call = signature(reader.u2());
        add_bootstrap(bootstrap, site.guard);
        add_lambda(bootstraps_[bootstrap], call, site.guard);
        return add_types_in(call.descriptor, site.guard);
      }
      default:
        return;
    }
  }

  void add_type(Symbol type, const Site& site) {
    if (!type.text().starts_with('[')) {
      uses_.push_back({.type = type, .guard = site.guard, .action = site.action});
    } else {
      add_types_in(type, site.guard);
    }
  }

  void add_types_in(Symbol descriptor, Guard guard) {
    if (!described_.insert({descriptor.text().data(), guard.bits}).second) return;
    for (const std::string_view type : classfile::types_in(descriptor.text())) {
      const std::string_view name = classfile::class_in(type);
      if (name.empty() || name == "java/lang/Object" || name == "java/lang/String") continue;
      uses_.push_back({.type = symbols_.of(name), .guard = guard});
    }
  }

  void add_member(const Site& site) {
    const Use use = member_use(site);
    // An array has the members of Object, and they do not change.
    if (use.type.text().starts_with('[')) return add_types_in(use.type, site.guard);
    uses_.push_back(use);
  }

  void add_handle(Reader& reader, Guard guard) {
    constexpr std::array kByKind = {
        Action::get_field,      Action::get_static,     Action::put_field,
        Action::put_static,     Action::invoke_virtual, Action::invoke_static,
        Action::invoke_special, Action::invoke_special, Action::invoke_interface};
    constexpr std::size_t kConstructor = 8;
    const std::size_t kind = reader.u1();
    if (kind == 0 || kind > kByKind.size()) throw FormatError("a method handle has no known kind");
    const Site site{reader.u2(), guard, kByKind[kind - 1]};
    const Use use = member_use(site);
    if (kind == kConstructor) add_type(use.type, {.guard = guard, .action = Action::instantiate});
    add_member(site);
    if (!use.type.text().starts_with("java/lang/invoke/")) {
      add_types_in(use.member.descriptor, guard);
    }
  }

  void add_bootstrap(std::size_t number, Guard guard) {
    if (number >= bootstraps_.size()) throw FormatError("a bootstrap method is missing");
    for (const std::uint16_t constant : bootstraps_[number]) {
      const Site site{constant, guard};
      if (arguments_.insert(rank_of(site)).second) sites_.push_back(site);
    }
  }

  // Its call has the name of the interface's method, and returns the interface.
  void add_lambda(const std::vector<std::uint16_t>& bootstrap, const Signature& call, Guard guard) {
    if (bootstrap.size() < 2 || tag_of(bootstrap[1]) != Tag::method_type) return;
    const std::uint16_t factory =
        Reader(pool_.data(bootstrap[0], Tag::method_handle).substr(1)).u2();
    const Symbol owner = member_use({.constant = factory, .action = Action::invoke_static}).type;
    if (owner.text() != "java/lang/invoke/LambdaMetafactory") return;
    const std::string_view made = classfile::types_in(call.descriptor.text()).back();
    uses_.push_back(
        {.type = symbols_.of(classfile::class_in(made)),
         .member = {call.name, text(Reader(pool_.data(bootstrap[1], Tag::method_type)).u2())},
         .guard = guard,
         .action = Action::implement});
  }

  Use member_use(const Site& site) {
    Tag tag = site.action <= Action::put_field ? Tag::field_ref : Tag::method_ref;
    if (site.action == Action::invoke_interface ||
        (site.action > Action::invoke_virtual &&
         tag_of(site.constant) == Tag::interface_method_ref)) {
      tag = Tag::interface_method_ref;
    }
    Reader reader(pool_.data(site.constant, tag));
    return {.type = text(Reader(pool_.data(reader.u2(), Tag::class_ref)).u2()),
            .member = signature(reader.u2()),
            .guard = site.guard,
            .action = site.action,
            .expects_interface = tag == Tag::interface_method_ref,
            .may_set_final = site.may_set_final};
  }

  Signature signature(std::uint16_t constant) {
    Reader reader(pool_.data(constant, Tag::name_and_type));
    return {text(reader.u2()), text(reader.u2())};
  }

  Symbol text(std::uint16_t constant) {
    const std::string_view value = pool_.text(constant);
    if (!texts_[constant]) texts_[constant] = symbols_.of(value);
    return texts_[constant];
  }

  Tag tag_of(std::uint16_t constant) const {
    if (constant >= texts_.size() || pool_.constants()[constant].tag == Tag{}) {
      throw FormatError("its code uses a constant that is missing");
    }
    return pool_.constants()[constant].tag;
  }

  const classfile::ClassFile& file_;
  const classfile::ConstantPool& pool_;
  Symbols& symbols_;
  std::vector<std::vector<std::uint16_t>> bootstraps_;
  std::vector<Symbol> texts_;  // By constant.
  std::vector<Site> sites_;
  boost::unordered_flat_set<std::uint64_t> arguments_;
  boost::unordered_flat_set<std::pair<const char*, std::uint16_t>> described_;
  std::vector<Use> uses_;
};

}  // namespace

std::vector<Use> uses_of(const classfile::ClassFile& file, Symbols& symbols) {
  return UseCollector(file, symbols).collect();
}

}  // namespace cattery::linkage
