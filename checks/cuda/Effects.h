// The table of effects: what each PTX instruction, and each call into CUDA's libraries, does.

#pragma once

#include "checks/ir/EventGraph.h"

#include "llvm/ADT/StringRef.h"

namespace fencelint::cuda {

/// Operands are described by a string with one of these for each.
enum Role : char {
  Result = 'r',
  Address = 'a',
  Value = 'v',
  Expected = 'e',
  Source = 's',
  BarrierId = 'b',
  Participants = 'n',
  Ignored = '-',
};

/// Puts an operand where its role says.
void assign(Event &event, char role, TermId operand);

struct InstructionEffect {
  enum class Flow { Continues, Branches, Exits, Traps };

  /// With no terms yet. A `Join` if the instruction only computes, and `Unknown` if the table lacks
  /// it.
  Event event;
  llvm::StringRef roles;
  Flow flow = Flow::Continues;
  unsigned elements = 1; ///< Of a vector. Each is an access of its own, of the event's size.

  bool endsThread() const { return flow == Flow::Exits || flow == Flow::Traps; }
};

InstructionEffect effectOfInstruction(llvm::StringRef mnemonic, size_t operands);

/// What a function does that is not an atomic; `edit/AtomicFunction.h` knows those.
struct CallEffect {
  enum class Kind {
    Instruction, ///< What `instruction` does. It returns the result.
    Texture,     ///< Goes through a cache that no fence refreshes, to memory that is not followed.
    Harmless,
    Print,
    Allocate,
    SameValue,
    Minimum,
    Maximum,
    Magnitude, ///< Of a float, and never negative.

    CopyBytes,
    FillBytes,
    SpecialRegister,
    MakeDim3,
    MakeTile,
    MakeBlockGroup,
    GroupRank,
    GroupSize,
    SetDevice,
    HostWait,
    AllocateThrough,  ///< Stores a pointer to new memory through its first argument.
    TranslateAddress, ///< Stores the device's address for its second argument through its first.
    ImportMemory,     ///< Stores a pointer to a peer's memory through its first argument.
    MapMemory,        ///< Puts memory, which may be a peer's, at its first argument.
    ShareMemory,
    Launch,
    LaunchByConfig,
  };

  /// Qualified, without inline namespaces and template arguments. A `*` at the end stands for any
  /// ending. A member goes by its class's family, as `group::sync`.
  llvm::StringRef name;
  Kind kind;
  llvm::StringRef instruction;
  llvm::StringRef roles; ///< Of the arguments.
};

/// Null if the function is to be judged by its body.
const CallEffect *effectOfCall(llvm::StringRef name);

/// A library class whose members synchronise threads.
struct ClassEffect {
  enum class Extent {
    Fixed,           ///< Its `scope`.
    TemplateScope,   ///< Its template argument is a `cuda::thread_scope`.
    TemplateThreads, ///< Its first template argument counts the threads of a tile.
    AsMade,          ///< Whatever group it was made from.
  };

  llvm::StringRef name;
  llvm::StringRef family;
  Extent extent;
  ThreadScope scope = ThreadScope::Block;
};

const ClassEffect *effectOfClass(llvm::StringRef name);

/// The term for a register such as `tid.x` or `tid_x`; 0 if there is none.
TermId specialRegister(llvm::StringRef name, Terms &terms);

} // namespace fencelint::cuda
