#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "server/heapdump/mapped_file.h"
#include "server/heapdump/records.h"

namespace cattery::heapdump {

struct Node {
  Id id = 0;
  std::uint64_t offset = 0;
  // For a search to use. Both start as 0.
  std::uint32_t parent = 0;
  std::uint32_t next = 0;
};

// A reference that keeps `target` alive.
struct Edge {
  enum class Kind { field, soft, static_field, class_part, element, type, super, loader, defined };

  Kind kind = Kind::field;
  Id target = 0;
  Id owner = 0;             // The class that has the field.
  std::uint64_t which = 0;  // A field's name, an element's index, or one of kClassParts.
};

// The objects of a heap dump and the references between them. Nothing that grows with the heap is
// kept in memory: the nodes are in a file beside the dump, which the caller deletes.
class Graph {
 public:
  // Throws FormatError or std::system_error.
  explicit Graph(const std::filesystem::path& dump);

  std::span<Node> nodes() const { return nodes_; }
  Node* find(Id id) const;
  Record record_of(const Node& node) const;
  const Outline& outline() const { return outline_; }
  const Class& class_of(Id type) const;

  void for_each_edge(const Node& node, const std::function<void(const Edge&)>& visit) const;

  // The bytes of an instance's field, the topmost class's if several have it. Empty if none has.
  std::string_view field_of(Id instance, std::string_view name) const;

 private:
  void index(const std::filesystem::path& file);
  void relate_classes();
  void take_class_table();
  void visit_class(Id id, const std::function<void(const Edge&)>& visit) const;
  void visit_instance(const Record& record, const std::function<void(const Edge&)>& visit) const;
  template <typename Visit>
  void for_each_field(const Record& instance, Visit visit) const;

  MappedFile dump_;
  MappedFile index_;
  std::span<Node> nodes_;
  Outline outline_;
  Id reference_class_ = 0;
  Id soft_reference_class_ = 0;
  std::unordered_map<Id, std::vector<Edge>> unlisted_edges_;
};

}  // namespace cattery::heapdump
