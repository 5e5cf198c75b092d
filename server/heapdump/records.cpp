#include "server/heapdump/records.h"

#include <algorithm>
#include <tuple>

namespace cattery::heapdump {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kSignature = "JAVA PROFILE 1.0.2\0\0\0\0\x08"sv;  // With the ids' size.

enum Tag : std::uint8_t {
  kSymbol = 0x01,
  kLoadedClass = 0x02,
  kFrame = 0x04,
  kTrace = 0x05,
  kSegment = 0x1c,
  kEnd = 0x2c,
};

enum RootTag : std::uint8_t {
  kJniGlobal = 0x01,
  kJniLocal,
  kLocal,
  kNativeStack,
  kJdkClass,
  kThreadBlock,
  kMonitor,
  kThread,
  kUnknownRoot = 0xff,
};

const char* position_of(Reader& in) { return in.bytes(0).data(); }

// Of a class, it reads only as far as its id and trace.
Record read_record(Reader& in, Shape shape) {
  Record record{shape, in.u8(), 0, {}};
  in.u4();
  if (shape == Shape::instance) {
    record.type = in.u8();
    record.values = in.bytes(in.u4());
  } else if (shape != Shape::type) {
    const std::size_t length = in.u4();
    if (shape == Shape::objects) record.type = in.u8();
    record.values =
        in.bytes(length * size_of(shape == Shape::objects ? Type::object : Type{in.u1()}));
  }
  return record;
}

class OutlineReader {
 public:
  OutlineReader(std::string_view dump, const std::function<void(Id, std::size_t)>& on_object)
      : dump_(dump), on_object_(on_object) {}

  Outline read() {
    if (!dump_.starts_with(kSignature)) throw FormatError("it is not a 64-bit HPROF file");
    Reader in(dump_.substr(kSignature.size()));
    in.u8();
    for (std::uint8_t tag = in.u1(); tag != kEnd; tag = in.u1()) {
      in.u4();
      read_top_record(tag, in.bytes(in.u4()));
    }
    std::ranges::sort(outline_.symbols, {}, &std::pair<Id, std::string_view>::first);
    add_running_classes();
    std::ranges::sort(outline_.roots, {}, [](const Root& root) {
      return std::tuple(root.kind, root.thread, root.depth, root.object);
    });
    return std::move(outline_);
  }

 private:
  void read_top_record(std::uint8_t tag, std::string_view body) {
    Reader in(body);
    if (tag == kSymbol) {
      const Id id = in.u8();
      outline_.symbols.emplace_back(id, body.substr(sizeof(Id)));
    } else if (tag == kLoadedClass) {
      const std::uint32_t serial = in.u4();
      const Id id = outline_.classes_by_serial[serial] = in.u8();
      in.u4();
      outline_.classes[id].name = in.u8();
    } else if (tag == kFrame) {
      Frame& frame = outline_.frames[in.u8()];
      frame.method = in.u8();
      in.u8();
      frame.file = in.u8();
      frame.class_serial = in.u4();
      frame.line = static_cast<std::int32_t>(in.u4());
    } else if (tag == kTrace) {
      std::vector<Id>& trace = outline_.traces[in.u4()];
      in.u4();
      for (std::uint32_t left = in.u4(); left > 0; --left) trace.push_back(in.u8());
    } else if (tag == kSegment) {
      while (position_of(in) != body.data() + body.size()) read_heap_record(in);
    }
  }

  void read_heap_record(Reader& in) {
    const std::size_t offset = position_of(in) - dump_.data();
    const std::uint8_t tag = in.u1();
    const Shape shape{tag};
    if (shape < Shape::type || shape > Shape::primitives) {
      outline_.roots.push_back(read_root(in, tag));
      return;
    }
    const Id id = read_record(in, shape).id;
    if (shape == Shape::type) read_class(in, outline_.classes[id]);
    on_object_(id, offset);
  }

  Root read_root(Reader& in, std::uint8_t tag) {
    using enum Root::Kind;
    const Id object = in.u8();
    switch (tag) {
      case kJniGlobal:
        in.u8();
        return {jni_global, object};
      case kJniLocal:
      case kLocal:
        return {tag == kLocal ? local : jni_local, object, in.u4(), in.u4()};
      case kNativeStack:
      case kThreadBlock:
        return {jni_local, object, in.u4(), ~0U};
      case kJdkClass:
        return {jdk_class, object};
      case kMonitor:
        return {monitor, object};
      case kThread: {
        const std::uint32_t serial = in.u4();
        outline_.threads[serial] = {object, in.u4()};
        return {thread, object, serial};
      }
      case kUnknownRoot:
        return {jvm, object};
      default:
        throw FormatError("it has an unknown kind of record");
    }
  }

  static void read_class(Reader& in, Class& type) {
    for (Id* id : {&type.super, &type.loader, &type.signers, &type.domain}) *id = in.u8();
    in.bytes(2 * sizeof(Id) + 4);  // Two reserved ids, and an instance's size.
    for (int constants = in.u2(); constants > 0; --constants) {
      in.u2();
      in.bytes(size_of(Type{in.u1()}));
    }
    for (int statics = in.u2(); statics > 0; --statics) {
      const Field field{in.u8(), Type{in.u1()}};
      Reader value(in.bytes(size_of(field.type)));
      if (field.type == Type::object) type.statics.emplace_back(field.name, value.u8());
    }
    for (int fields = in.u2(); fields > 0; --fields)
      type.fields.push_back({in.u8(), Type{in.u1()}});
  }

  // A method that runs keeps its class, though the dump lists no root for that.
  void add_running_classes() {
    for (const auto& [serial, thread] : outline_.threads) {
      std::uint32_t depth = 0;
      for (const Id frame : outline_.traces[thread.trace]) {
        const Id type = outline_.classes_by_serial[outline_.frames[frame].class_serial];
        if (outline_.classes[type].loader != 0) {
          outline_.roots.push_back({Root::Kind::running, type, serial, depth});
        }
        ++depth;
      }
    }
  }

  const std::string_view dump_;
  const std::function<void(Id, std::size_t)>& on_object_;
  Outline outline_;
};

}  // namespace

std::size_t size_of(Type type) {
  switch (type) {
    case Type::boolean:
    case Type::i8:
      return 1;
    case Type::c16:
    case Type::i16:
      return 2;
    case Type::f32:
    case Type::i32:
      return 4;
    case Type::object:
    case Type::f64:
    case Type::i64:
      return 8;
  }
  throw FormatError("it has an unknown type of value");
}

Record record_at(std::string_view bytes) {
  Reader in(bytes);
  const Shape shape{in.u1()};
  return read_record(in, shape);
}

std::string_view Outline::symbol(Id id) const {
  const auto found =
      std::ranges::lower_bound(symbols, id, {}, &std::pair<Id, std::string_view>::first);
  return found != symbols.end() && found->first == id ? found->second : std::string_view();
}

Outline read_outline(std::string_view dump, const std::function<void(Id, std::size_t)>& on_object) {
  return OutlineReader(dump, on_object).read();
}

}  // namespace cattery::heapdump
