#include "loaders/linkage/guards.h"

#include "loaders/classfile/bytecode.h"

namespace cattery::linkage {
namespace {

namespace opcode = classfile::opcode;

// Whether `ancestor` names the class of what `kind` throws, or one of its superclasses.
bool is_caught_as(Kind kind, std::string_view ancestor) {
  if (ancestor == name_of(kind)) return true;
  switch (kind) {
    case Kind::class_cast:
      return ancestor == "RuntimeException" || ancestor == "Exception";
    case Kind::unsupported_class_version:
      return is_caught_as(Kind::class_format, ancestor);
    case Kind::no_such_method:
    case Kind::no_such_field:
    case Kind::illegal_access:
    case Kind::abstract_method:
    case Kind::instantiation:
      return is_caught_as(Kind::incompatible_class_change, ancestor);
    default:
      return ancestor == "LinkageError";
  }
}

// The local variable that `code` begins by loading or storing, or -1. `general` is the form of the
// instruction that takes an operand, and `first` the one for variable 0.
int variable_of(std::string_view code, int general, int first) {
  classfile::Reader reader(code);
  const int found = reader.u1();
  if (found == general) return reader.u1();
  return found >= first && found < first + 4 ? found - first : -1;
}

// A try-with-resources catches Throwable too, but only to throw it again.
bool rethrows(std::string_view code, std::size_t handler) {
  constexpr std::size_t kLongestCleanUp = 256;
  const int caught = variable_of(code.substr(handler), opcode::kAstore, opcode::kAstore0);
  if (caught < 0) return false;
  int loaded = -1;
  for (std::size_t at = handler; at < code.size() && at < handler + kLongestCleanUp;) {
    const auto found = static_cast<std::uint8_t>(code[at]);
    if (found == opcode::kAthrow) return loaded == caught;
    if (found >= opcode::kIreturn && found <= opcode::kReturn) return false;
    // It picks what to throw again, or the handler has ended and its variable serves another.
    if (found == opcode::kInstanceof) return false;
    if (at != handler &&
        variable_of(code.substr(at), opcode::kAstore, opcode::kAstore0) == caught) {
      return false;
    }
    loaded = variable_of(code.substr(at), opcode::kAload, opcode::kAload0);
    at += classfile::instruction_size(code, at);
  }
  return false;
}

Guard guard_of(const classfile::Handler& handler, std::string_view type, std::string_view code) {
  constexpr std::string_view kPackage = "java/lang/";
  if (!type.starts_with(kPackage)) return {};
  type.remove_prefix(kPackage.size());
  if (type == "Throwable" || type == "Error") {
    return rethrows(code, handler.target) ? Guard() : Guard::against_anything();
  }
  Guard guard;
  for (int number = 0; number <= static_cast<int>(Kind::class_cast); ++number) {
    const auto kind = static_cast<Kind>(number);
    if (is_caught_as(kind, type)) guard.bits |= Guard::against(kind).bits;
  }
  return guard;
}

}  // namespace

Guards::Guards(const classfile::Code& code, const classfile::ConstantPool& pool) {
  for (const classfile::Handler& handler : code.handlers) {
    if (handler.type == 0) continue;
    const Guard guard = guard_of(handler, pool.class_name(handler.type), code.instructions);
    if (guard.bits != 0) ranges_.push_back({handler.start, handler.end, guard});
  }
}

Guard Guards::at(std::size_t offset) const {
  Guard all;
  for (const auto& [start, end, guard] : ranges_) {
    if (offset >= start && offset < end) all.bits |= guard.bits;
  }
  return all;
}

}  // namespace cattery::linkage
