#pragma once

#include <cstddef>
#include <vector>

#include "loaders/classfile/format.h"
#include "loaders/linkage/outline.h"

namespace cattery::linkage {

// The try blocks of one method that are ready for a failure to link.
class Guards {
 public:
  // Throws classfile::FormatError.
  Guards(const classfile::Code& code, const classfile::ConstantPool& pool);

  Guard at(std::size_t offset) const;

 private:
  struct Range {
    std::size_t start;
    std::size_t end;
    Guard guard;
  };

  std::vector<Range> ranges_;
};

}  // namespace cattery::linkage
