// A unit's accesses, fences and barriers, and the flow of control between them.

#pragma once

#include "checks/core/ThreadScope.h"
#include "checks/ir/Terms.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <string>

namespace clang {
class Expr;
class FunctionDecl;
class Stmt;
class ValueDecl;
} // namespace clang

namespace fencelint::inline ir {

/// Events are numbered in program order, with calls inlined.
using EventId = unsigned;

enum class AccessMode {
  Plain,
  ReadOnlyCache, ///< `__ldg`: no fence refreshes it.
  Uncached,      ///< `__ldcg` and its kin: weak in the model, fresh on real hardware.
  Volatile,
  Atomic,
};

/// What a read-modify-write does.
enum class RmwKind { None, Add, Subtract, Wrap, Exchange, CompareAndSwap, Extremum, Bits };

struct Event {
  enum class Kind {
    Join,
    Assume, ///< Passed only if `value` holds.
    Access,
    Fence,
    Barrier,
    Shuffle, ///< A warp's threads meet, but their memory accesses are not ordered.
    Opaque,  ///< Code that cannot be seen, which may order anything.
    Launch,
    SetDevice, ///< To `value`.
    HostWait,  ///< The host waits for the GPU.
  };

  Kind kind = Kind::Join;
  bool reads = false;
  bool writes = false;
  bool acquires = false;
  bool releases = false;
  bool isSequential = false; ///< seq_cst.
  bool isIdleUpdate = false; ///< A read-modify-write that changes nothing, and so counts as a load.
  AccessMode mode = AccessMode::Plain;
  RmwKind rmw = RmwKind::None;
  ThreadScope scope = ThreadScope::System;
  TermId address = 0;
  TermId value = 0; ///< What is stored, or the operand.
  TermId expected = 0;

  TermId guard = 0;
  int loop = -1; ///< The innermost.
  int statement = -1;
  int call = -1; ///< The innermost inlined call.
  unsigned entry = 0;
  const clang::Stmt *syntax = nullptr;
  llvm::SmallVector<EventId, 2> predecessors;

  bool isStrong() const { return kind == Kind::Access && mode >= AccessMode::Volatile; }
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

/// A parameter, or a variable in memory.
struct Symbol {
  enum class Kind { KernelParameter, Parameter, Global, Managed, Shared, Constant };

  Kind kind;
  std::string name;
  bool isRestricted = false;
  bool isReference = false; ///< Or `this`.
};

struct Entry {
  enum class Kind { Kernel, DeviceFunction, Host };

  Kind kind;
  const clang::FunctionDecl *function;
  EventRange events;
  std::vector<TermId> parameters;
  /// Code that has no event, though it may touch memory that other threads do.
  const clang::Stmt *unmodelled = nullptr;
};

struct Launch {
  EventId event;
  const clang::FunctionDecl *kernel;
  std::vector<TermId> arguments;
  std::array<std::optional<int64_t>, 3> grid; ///< The sizes that are constants.
  std::array<std::optional<int64_t>, 3> block;
};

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
  std::vector<Symbol> symbols;
  std::vector<Entry> entries;
  std::vector<Launch> launches;
  std::vector<const clang::FunctionDecl *> tooLarge;
  std::vector<TermId> deviceAllocations; ///< What `cudaMalloc` returned.
};

} // namespace fencelint::inline ir
