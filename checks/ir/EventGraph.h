// A unit's accesses, fences and barriers, and the flow of control between them.

#pragma once

#include "checks/core/LaunchSummary.h"
#include "checks/core/ThreadScope.h"
#include "checks/ir/Terms.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <map>
#include <set>
#include <string>

namespace clang {
class Decl;
class Expr;
class FunctionDecl;
class Stmt;
class ValueDecl;
} // namespace clang

namespace fencelint::inline ir {

/// Events are numbered in program order, with calls inlined.
using EventId = unsigned;

enum class AccessMode : uint8_t {
  Plain,
  ReadOnlyCache, ///< `__ldg`: no fence refreshes it.
  Uncached,      ///< `__ldcg` and its kin: weak in the model, fresh on real hardware.
  Volatile,
  Atomic,
};

/// What a read-modify-write does.
enum class RmwKind : uint8_t {
  None,
  Add,
  Subtract,
  Wrap,
  Exchange,
  CompareAndSwap,
  Min,
  Max,
  And,
  Or,
  Xor,
  OtherBits ///< Any other function of the word.
};

constexpr bool isExtremum(RmwKind rmw) { return rmw == RmwKind::Min || rmw == RmwKind::Max; }
constexpr bool isBitwise(RmwKind rmw) { return rmw >= RmwKind::And; }

/// Whether it moves a counter by a step.
constexpr bool counts(RmwKind rmw) {
  return rmw == RmwKind::Add || rmw == RmwKind::Subtract || rmw == RmwKind::Wrap;
}

/// Whether what it writes depends on what the word held.
constexpr bool combines(RmwKind rmw) { return rmw != RmwKind::None && rmw != RmwKind::Exchange; }

/// `Generic` is any of them, or one that is not known.
enum class AddressSpace : uint8_t { Generic, Global, Shared, ClusterShared, Constant, Local };

/// The way by which memory is reached. Only a proxy fence orders one with another.
enum class Proxy : uint8_t { Generic, Async, TensorMap, Alias };

/// Each kind of asynchronous work is committed and waited for apart from the others.
enum class AsyncGroup : uint8_t { None, Copy, Bulk, Matrix };

struct Event {
  enum class Kind : uint8_t {
    Join,
    Assume, ///< Passed only if `value` holds.
    Access,
    Fence,      ///< Orders only memory in its `space`.
    ProxyFence, ///< Between the generic proxy and its `proxy`.
    Barrier,    ///< Arrives, and waits for the other participants.
    Arrive,
    Wait,
    Shuffle,        ///< A warp's threads meet, but their memory accesses are not ordered.
    AsyncIssue,     ///< Starts to move `value` bytes from `source` to `address`.
    Commit,         ///< Closes a `group` of what was issued.
    WaitGroup,      ///< Waits until no more than `value` groups are open.
    DependencyWait, ///< Waits for the grids that this one depends on.
    Untracked,      ///< Touches memory in a way that is not followed, and orders nothing.
    Unknown,        ///< Code that cannot be seen or read, which may do anything.
    Print,          ///< Shows the user `value`, which is made of all that it prints.
    Launch,
    SetDevice, ///< To `value`.
    HostWait,  ///< The host waits for the GPU.
    HostCall,  ///< The host gives a library something by which it may reach any memory.
  };

  Kind kind = Kind::Join;
  bool reads = false;
  bool writes = false;
  bool acquires = false;
  bool releases = false;
  bool isSequential = false; ///< seq_cst.
  bool isOrderGuessed =
      false;                 ///< Its order or scope is no constant, and is taken at its strongest.
  bool isIdleUpdate = false; ///< A read-modify-write that changes nothing, and so counts as a load.
  bool mayBeHoisted = false; ///< In an `asm` that the compiler takes for a pure function.
  bool lacksClobber = false; ///< In an `asm` that does not order memory for the compiler.
  bool combines = false;     ///< A vote or a reduction, whose result is no one thread's value.
  bool awaitsOnlyReads = false; ///< Of a `WaitGroup`: sources are free again, but no more is done.
  bool leadsToTrap = false; ///< Its path ends here with the whole kernel, and not just its thread.
  AccessMode mode = AccessMode::Plain;
  RmwKind rmw = RmwKind::None;
  ThreadScope scope = ThreadScope::System;    ///< For a barrier, where its participants are from.
  AddressSpace space = AddressSpace::Generic; ///< As the instruction states it.
  Proxy proxy = Proxy::Generic;
  AsyncGroup group = AsyncGroup::None;
  unsigned size = 0; ///< Of an access, in bytes; 0 if it is not known.

  TermId address = 0; ///< Also of the object that a barrier is, such as an mbarrier.
  TermId value = 0;   ///< What is stored, or the operand.
  TermId expected = 0;
  TermId source = 0;
  /// Threads meet only if they agree on this. For an issue, the mbarrier that learns of its end.
  TermId barrier = 0;
  /// A count of threads, or for a warp a mask of lanes; 0 for all of the scope.
  TermId participants = 0;
  /// The predicate: the conditions under which a thread runs the event.
  TermId guard = 0;

  int loop = -1; ///< The innermost.
  int statement = -1;
  int call = -1; ///< The innermost inlined call.
  unsigned entry = 0;
  const clang::Stmt *syntax = nullptr;
  llvm::SmallVector<EventId, 2> predecessors;

  bool isStrong() const { return kind == Kind::Access && mode >= AccessMode::Volatile; }
  bool isUnseen() const { return kind == Kind::Untracked || kind == Kind::Unknown; }
  bool arrives() const { return kind == Kind::Barrier || kind == Kind::Arrive; }
  bool waits() const { return kind == Kind::Barrier || kind == Kind::Wait; }
  /// Whether it is as good as `__syncthreads()`, and no more.
  bool isBlockBarrier() const {
    return kind == Kind::Barrier && scope == ThreadScope::Block && !participants && !address;
  }
  /// How to read the value of an access.
  IntType valueType() const { return {static_cast<uint8_t>(size > 0 && size < 8 ? size * 8 : 64)}; }
};

/// The events `[first, last)`.
struct EventRange {
  EventId first = 0;
  EventId last = 0;

  bool contains(EventId event) const { return first <= event && event < last; }
};

struct Loop {
  EventRange events;
  int parent = -1;
  int statement = -1;
  TermId guard = 0;
  TermId firstTerm = 0; ///< The terms made in it are `[firstTerm, lastTerm)`.
  TermId lastTerm = 0;
  llvm::SmallVector<TermId, 2> exits; ///< The guard at each way out.
};

/// One execution of a statement. Its parents lead out through the inlined calls.
struct Statement {
  const clang::Stmt *syntax;
  unsigned entry;
  EventRange events;
  int parent;
  int call;
  TermId guard;
  TermId guardAfter;
  bool inBraces;
};

struct InlinedCall {
  const clang::Stmt *syntax;
  const clang::FunctionDecl *callee;
  unsigned entry;
  EventRange events;
  int parent;
};

/// An `==` or `!=` in a loop.
struct Comparison {
  const clang::Expr *syntax;
  int loop;
  TermId left;
  TermId right;
  TermId atom; ///< The two as an `Equal` or a `FloatEqual`.
  /// The variable that still holds what the loop's last compare-and-swap expected, if one does.
  const clang::ValueDecl *expectedVariable = nullptr;
};

/// A branch or a loop whose condition was a constant, so that only one way through it was lowered.
struct ConstantBranch {
  const clang::Stmt *syntax;
  const clang::Expr *condition;
  unsigned entry;
};

/// A parameter, or a variable in memory.
struct Symbol {
  enum class Kind { KernelParameter, Parameter, Global, Managed, Shared, Constant };

  Kind kind;
  std::string name;
  bool isRestricted = false;
  bool isReference = false; ///< Or `this`.
  bool isExternal = false;  ///< Other units can name it, by way of the device linker.
  bool isImported = false;  ///< It holds a pointer to memory that another process owns.
};

/// A member of a class, or a base that is not at its start.
struct Field {
  std::string name;
  const clang::Decl *record = nullptr; ///< What it is a part of.
  int64_t offset = 0;                  ///< In bytes.
  /// For a bit-field, the first of those beside it. Together they are one place in memory.
  std::optional<int64_t> firstOfRun;
  bool isInUnion = false;
  bool isBase = false;
  bool isScalar = false;
  bool isImported = false; ///< As for a symbol.
};

struct Entry {
  enum class Kind { Kernel, DeviceFunction, Host };

  Kind kind;
  const clang::FunctionDecl *function;
  EventRange events;
  std::vector<TermId> parameters;
  std::optional<int64_t> mostThreads; ///< In a block, by `__launch_bounds__`.
  const clang::FunctionDecl *written =
      nullptr; ///< The same for all of a template's instantiations.
  std::vector<LaunchSummary> launchesElsewhere; ///< By other units.
  bool hasUnseenLaunch = false; ///< This unit may also launch it in a way that is not followed.
};

struct Launch {
  EventId event;
  const clang::FunctionDecl *kernel;
  std::vector<TermId> arguments;
  std::array<std::optional<int64_t>, 3> grid; ///< The sizes that are constants.
  std::array<std::optional<int64_t>, 3> block;
  bool isInDefaultStream = false;
  bool isInLegacyStream = false; ///< The default one, where that is not one for each host thread.
};

/// What a function of floats does, as far as its result's sign goes.
enum class FloatFunction : uint8_t { Conversion, Product, Larger, Smaller, Magnitude };

/// The flow of memory events through a translation unit's kernels, the device functions that they
/// do not call, and the host functions that launch them. Pointers into the syntax tree are for
/// wording and repairs; the analysis only compares them.
struct EventGraph {
  Terms terms;
  std::vector<Event> events;
  std::vector<Loop> loops;
  std::vector<Statement> statements;
  std::vector<InlinedCall> calls;
  std::vector<Comparison> comparisons;
  std::vector<ConstantBranch> constantBranches;
  std::vector<Symbol> symbols;
  std::vector<Field> fields;
  std::vector<Entry> entries;
  std::vector<Launch> launches;
  std::vector<const clang::FunctionDecl *> tooLarge;

  std::set<TermId> pointers;                       ///< Those that the program treats as numbers.
  std::set<TermId> floatBits;                      ///< The floats that it reads as integers.
  std::map<int64_t, FloatFunction> floatFunctions; ///< By the number of an `Other`.
  std::set<TermId> allocations;                    ///< Pointers to new memory.
  std::set<TermId> imports; ///< Pointers to memory that another process owns.
  bool hasPeers = false;    ///< The unit shares memory with other processes or GPUs.
};

} // namespace fencelint::inline ir
