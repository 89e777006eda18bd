// A program of a few threads and instructions, and what a run of it leaves.

#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// The PTX memory model, for programs of a few instructions.
namespace fencelint::ptx {

enum class Scope { Block, Cluster, Device, System };

/// `SeqCst` is for fences alone.
enum class Order { Weak, Relaxed, Acquire, Release, AcqRel, SeqCst };

enum class Update { Add, Subtract, Exchange, CompareAndSwap };

/// A register of the thread, or else a constant.
struct Operand {
  std::optional<unsigned> reg;
  int64_t constant = 0;
};

struct Instruction {
  enum class Kind {
    Load,
    Store, ///< Of `a`.
    Atom,  ///< Updates with `a`; a compare-and-swap expects `a` and stores `b`.
    Red,
    Fence,
    BarrierSync, ///< Meets the block's other threads at their barrier with the same `a`.
    BarrierArrive,
    Add, ///< `a + b`, in registers.
    JumpIfEqual,
    JumpIfNotEqual,
  };

  Kind kind;
  Order order = Order::Weak;
  Scope scope = Scope::Device;
  Update update = Update::Add;
  unsigned location = 0;
  unsigned result = 0; ///< The register that a `Load`, an `Atom` or an `Add` sets.
  Operand a;
  Operand b;
  unsigned target = 0; ///< The index of the instruction that a jump leads to.
};

/// Two threads are in one block only if all three numbers agree, and likewise in one cluster.
struct Thread {
  unsigned block = 0;
  unsigned cluster = 0;
  unsigned gpu = 0;
  std::vector<int64_t> registers; ///< Their first values.
  std::vector<Instruction> code;
};

struct Program {
  std::vector<int64_t> memory; ///< Each location's first value.
  std::vector<Thread> threads;
};

/// How a run ends.
struct Outcome {
  std::vector<std::vector<int64_t>> registers; ///< By thread.
  std::vector<int64_t> memory;

  auto operator<=>(const Outcome &) const = default;
};

/// An instruction that ran.
struct Step {
  unsigned thread = 0;
  unsigned instruction = 0;
  std::optional<int64_t> read;
  std::optional<int64_t> written;
  std::optional<unsigned> source; ///< The step that it read from; nothing for a first value.
};

struct Execution {
  std::vector<Step> steps; ///< By thread, then in program order.
  Outcome outcome;
};

} // namespace fencelint::ptx
