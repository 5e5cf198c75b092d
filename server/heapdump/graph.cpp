#include "server/heapdump/graph.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <limits>
#include <memory>
#include <system_error>

#include "server/heapdump/paths.h"

namespace cattery::heapdump {
namespace {

constexpr int kDeepestHierarchy = 10'000;

std::string_view view_of(const MappedFile& file) {
  return {file.bytes().data(), file.bytes().size()};
}

}  // namespace

Graph::Graph(const std::filesystem::path& dump) : dump_(dump) {
  index(dump.string() + ".index");
  relate_classes();
  take_class_table();
}

// The nodes are written before they are mapped: a full disk is then an error, and not a signal.
void Graph::index(const std::filesystem::path& file) {
  const auto require = [&](bool done) {
    if (!done) throw std::system_error(errno, std::generic_category(), file.string());
  };
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> out(std::fopen(file.c_str(), "we"), close);
  require(out != nullptr);
  outline_ = read_outline(view_of(dump_), [&](Id id, std::size_t offset) {
    const Node node{id, offset};
    require(std::fwrite(&node, sizeof node, 1, out.get()) == 1);
  });
  require(std::fflush(out.get()) == 0);

  index_ = MappedFile(file);
  nodes_ = {reinterpret_cast<Node*>(index_.bytes().data()), index_.bytes().size() / sizeof(Node)};
  if (nodes_.size() >= std::numeric_limits<std::uint32_t>::max()) {
    throw FormatError("it has more than 4 billion objects");
  }
  std::sort(nodes_.data(), nodes_.data() + nodes_.size(),
            [](const Node& a, const Node& b) { return a.id < b.id; });
}

void Graph::relate_classes() {
  for (const auto& [id, type] : outline_.classes) {
    if (type.loader != 0) {
      unlisted_edges_[type.loader].push_back({Edge::Kind::defined, id});
    } else if (const std::string_view name = outline_.symbol(type.name);
               name == "java/lang/ref/Reference") {
      reference_class_ = id;
    } else if (name == "java/lang/ref/SoftReference") {
      soft_reference_class_ = id;
    }
  }
}

void Graph::take_class_table() {
  const auto table = std::ranges::find_if(outline_.roots, [&](const Root& root) {
    const Node* node = root.kind == Root::Kind::jni_global ? find(root.object) : nullptr;
    const Record record = node ? record_of(*node) : Record();
    return record.shape == Shape::objects && !record.values.empty() &&
           Reader(record.values).u8() == record.id;
  });
  if (table == outline_.roots.end()) return;

  const std::string_view rows = record_of(*find(table->object)).values.substr(sizeof(Id));
  Reader in(rows);
  for (auto left = rows.size() / sizeof(Id) / (1 + kClassParts.size()); left > 0; --left) {
    const Id type = in.u8();
    for (std::size_t part = 0; part < kClassParts.size(); ++part) {
      unlisted_edges_[type].push_back({Edge::Kind::class_part, in.u8(), type, part});
    }
  }
  outline_.roots.erase(table);
}

Node* Graph::find(Id id) const {
  if (id == 0) return nullptr;
  Node* const end = nodes_.data() + nodes_.size();
  Node* const found = std::lower_bound(
      nodes_.data(), end, id, [](const Node& node, Id sought) { return node.id < sought; });
  return found != end && found->id == id ? found : nullptr;
}

Record Graph::record_of(const Node& node) const {
  return record_at(view_of(dump_).substr(node.offset));
}

const Class& Graph::class_of(Id type) const {
  const auto found = outline_.classes.find(type);
  if (found == outline_.classes.end()) throw FormatError("it lacks the class of an object");
  return found->second;
}

// Calls `visit(class, field, bytes)`.
template <typename Visit>
void Graph::for_each_field(const Record& instance, Visit visit) const {
  Reader in(instance.values);
  int depth = 0;
  for (Id owner = instance.type; owner != 0;) {
    if (++depth > kDeepestHierarchy) throw FormatError("it has a class that extends itself");
    const Class& type = class_of(owner);
    for (const Field& field : type.fields) visit(owner, field, in.bytes(size_of(field.type)));
    owner = type.super;
  }
}

void Graph::for_each_edge(const Node& node, const std::function<void(const Edge&)>& visit) const {
  const Record record = record_of(node);
  if (record.shape == Shape::type) {
    visit_class(record.id, visit);
  } else if (record.shape == Shape::instance) {
    visit_instance(record, visit);
  } else if (record.shape == Shape::objects) {
    Reader in(record.values);
    for (std::size_t i = 0; i < record.values.size() / sizeof(Id); ++i) {
      visit({Edge::Kind::element, in.u8(), 0, i});
    }
  }
  visit({Edge::Kind::type, record.type});
  if (const auto more = unlisted_edges_.find(node.id); more != unlisted_edges_.end()) {
    for (const Edge& edge : more->second) visit(edge);
  }
}

void Graph::visit_class(Id id, const std::function<void(const Edge&)>& visit) const {
  const Class& type = class_of(id);
  visit({Edge::Kind::loader, type.loader});
  visit({Edge::Kind::super, type.super});
  for (const auto& [name, object] : type.statics)
    visit({Edge::Kind::static_field, object, id, name});
  visit({Edge::Kind::class_part, type.signers, id, kClassParts.size()});
  visit({Edge::Kind::class_part, type.domain, id, kClassParts.size()});
}

void Graph::visit_instance(const Record& record,
                           const std::function<void(const Edge&)>& visit) const {
  bool is_soft = false;  // SoftReference has a field, which comes before those of Reference.
  for_each_field(record, [&](Id owner, const Field& field, std::string_view value) {
    is_soft = is_soft || owner == soft_reference_class_;
    if (field.type != Type::object) return;
    Edge edge{Edge::Kind::field, Reader(value).u8(), owner, field.name};
    if (owner == reference_class_) {
      const std::string_view name = outline_.symbol(field.name);
      if (name == "discovered" || (name == "referent" && !is_soft)) return;
      if (name == "referent") edge.kind = Edge::Kind::soft;
    }
    visit(edge);
  });
}

std::string_view Graph::field_of(Id instance, std::string_view name) const {
  const Node* node = find(instance);
  const Record record = node ? record_of(*node) : Record();
  std::string_view found;
  if (record.shape != Shape::instance) return found;
  for_each_field(record, [&](Id, const Field& field, std::string_view value) {
    if (outline_.symbol(field.name) == name) found = value;
  });
  return found;
}

}  // namespace cattery::heapdump
