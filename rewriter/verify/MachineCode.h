// Machine code in a form that can be compared.

#pragma once

#include <map>
#include <string>
#include <vector>

namespace fencelint {

/// What a cubin makes a GPU do, in a form that does not depend on the order of its sections and
/// symbols, on hashed names or on debug information.
struct MachineCode {
  enum class Kind { Kernel, Function, Variable, Section };
  enum class Aspect {
    Instructions,
    Addresses,
    Data,
    Registers,
    SharedMemory,
    LocalMemory,
    Attributes
  };

  /// A kind and a stable name.
  using Entity = std::pair<Kind, std::string>;
  /// Opaque bytes, good only for comparing.
  using Description = std::map<Aspect, std::string>;

  std::map<Entity, Description> entities;
};

struct CodeComparison {
  unsigned identicalKernels = 0;
  std::vector<std::string> differences;
};

CodeComparison compareCode(const MachineCode &before, const MachineCode &after);

} // namespace fencelint
