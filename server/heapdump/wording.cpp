#include "server/heapdump/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cstring>

#include "loaders/classfile/names.h"
#include "server/heapdump/paths.h"

namespace cattery::heapdump {
namespace {

constexpr std::size_t kLongestThreadName = 200;

std::string symbol_text(const Graph& graph, Id symbol) {
  return classfile::to_utf8(graph.outline().symbol(symbol));
}

std::string class_text(const Graph& graph, Id type) {
  std::string name = symbol_text(graph, graph.class_of(type).name);
  std::string brackets;
  for (; name.starts_with("[L") || name.starts_with("[["); name.erase(0, 1)) brackets += "[]";
  name = brackets.empty() ? classfile::binary_name(name) : classfile::type_name(name);
  return name.substr(0, name.find("+0x")) + brackets;  // A hidden class's address says nothing.
}

std::string object_text(const Graph& graph, Id object) {
  const Record record = graph.record_of(*graph.find(object));
  return record.shape == Shape::type ? "class " + class_text(graph, object)
                                     : class_text(graph, record.type);
}

Id object_in(const Graph& graph, Id instance, std::string_view field) {
  const std::string_view value = graph.field_of(instance, field);
  return value.size() == sizeof(Id) ? Reader(value).u8() : 0;
}

std::string thread_name(const Graph& graph, Id thread) {
  const Id name = object_in(graph, thread, "name");
  const Node* array = graph.find(object_in(graph, name, "value"));
  if (!array) return {};
  const std::string_view bytes = graph.record_of(*array).values.substr(0, 2 * kLongestThreadName);
  std::u16string units;
  if (graph.field_of(name, "coder") == "\x01") {
    units.resize(bytes.size() / 2);
    std::memcpy(units.data(), bytes.data(), units.size() * 2);
  } else {
    for (const unsigned char latin1 : bytes.substr(0, kLongestThreadName)) units += latin1;
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

// With the frame, if the root has one.
std::string thread_text(const Graph& graph, const Root& root) {
  const Outline& outline = graph.outline();
  const auto thread = outline.threads.find(root.thread);
  if (thread == outline.threads.end()) return "a thread";
  std::string text = fmt::format("thread \"{}\"", thread_name(graph, thread->second.object));
  const std::vector<Id>& trace = outline.traces.at(thread->second.trace);
  if (root.kind == Root::Kind::thread || root.depth >= trace.size()) return text;

  const Frame& frame = outline.frames.at(trace[root.depth]);
  text +=
      fmt::format(" in {}.{}", class_text(graph, outline.classes_by_serial.at(frame.class_serial)),
                  symbol_text(graph, frame.method));
  if (frame.line > 0) text += fmt::format("({}:{})", symbol_text(graph, frame.file), frame.line);
  return text;
}

std::string root_text(const Graph& graph, const Root& root) {
  switch (root.kind) {
    case Root::Kind::running:
    case Root::Kind::thread:
      return thread_text(graph, root);
    case Root::Kind::local:
      return "local variable of " + thread_text(graph, root);
    case Root::Kind::jni_local:
      return "JNI local reference of " + thread_text(graph, root);
    case Root::Kind::jdk_class:
      return "the JDK";
    case Root::Kind::monitor:
      return "a lock in use";
    case Root::Kind::jni_global:
      return "JNI global reference";
    case Root::Kind::jvm:
      break;
  }
  return "the JVM";
}

std::string edge_text(const Graph& graph, const Edge& edge) {
  switch (edge.kind) {
    case Edge::Kind::field:
      return fmt::format("field {}.{}", class_text(graph, edge.owner),
                         symbol_text(graph, edge.which));
    case Edge::Kind::static_field: {
      const std::string name = symbol_text(graph, edge.which);
      if (name == "<resolved_references>") return "its constant pool";
      return fmt::format("static field {}.{}", class_text(graph, edge.owner), name);
    }
    case Edge::Kind::class_part:
      if (edge.which >= kClassParts.size()) return "its protection domain or signers";
      return fmt::format("field java.lang.Class.{}", kClassParts[edge.which].name);
    case Edge::Kind::soft:
      return "soft reference";
    case Edge::Kind::element:
      return fmt::format("element [{}]", edge.which);
    case Edge::Kind::type:
      return "its class";
    case Edge::Kind::super:
      return "its superclass";
    case Edge::Kind::loader:
      return "its loader";
    case Edge::Kind::defined:
      break;
  }
  return "a class that it loaded";
}

}  // namespace

std::string describe(const Graph& graph, const Root& root) {
  return root_text(graph, root) + " -> " + object_text(graph, root.object);
}

std::string describe(const Graph& graph, const Edge& edge) {
  return edge_text(graph, edge) + " -> " + object_text(graph, edge.target);
}

}  // namespace cattery::heapdump
