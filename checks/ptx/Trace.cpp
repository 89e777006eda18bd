#include "checks/ptx/Trace.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::ptx {
namespace {

constexpr uint64_t minusOne = ~uint64_t{0};

Sum plus(Sum left, const Sum &right, uint64_t factor = 1) {
  left.constant += right.constant * factor;
  left.reads |= right.reads;
  for (auto [read, multiple] : right.terms) {
    auto *term = llvm::lower_bound(left.terms, std::pair{read, uint64_t{0}});
    if (term == left.terms.end() || term->first != read)
      term = left.terms.insert(term, {read, 0});
    term->second += multiple * factor;
  }
  return left;
}

/// A trace under construction.
struct Walk {
  Trace trace;
  unsigned next = 0;
  EventSet control = 0;
  llvm::SmallVector<unsigned> backwardJumps;

  Sum valueOf(const Operand &operand) const {
    return operand.reg ? trace.registers[*operand.reg]
                       : Sum{static_cast<uint64_t>(operand.constant)};
  }

  void emit(TraceEvent::Kind kind, Sum written = {}, EventSet guards = 0) {
    EventSet dependsOn = control | guards | written.reads;
    trace.events.push_back({kind, next, std::move(written), dependsOn});
  }

  Sum emitRead() {
    unsigned read = trace.events.size();
    emit(TraceEvent::Kind::Read);
    return {0, {{read, 1}}, only(read)};
  }

  /// False if the walk already knows the opposite.
  bool assume(const Sum &difference, bool isZero) {
    if (difference.terms.empty())
      return (difference.constant == 0) == isZero;
    for (const Assumption &earlier : trace.assumptions)
      if (earlier.difference == difference)
        return earlier.isZero == isZero;
    trace.assumptions.push_back({difference, isZero});
    return true;
  }
};

class Walker {
public:
  Walker(const Thread &thread, unsigned retries) : thread(thread), retries(retries) {}

  llvm::Expected<std::vector<Trace>> run() {
    std::vector<Trace> traces;
    pending.emplace_back();
    for (int64_t value : thread.registers)
      pending.back().trace.registers.push_back({static_cast<uint64_t>(value)});
    for (unsigned walked = 0; !pending.empty(); ++walked) {
      Walk walk = pending.pop_back_val();
      if (walked > limits::modelInstructionsWalked)
        return tooLarge("a thread has too many paths");
      if (walk.trace.events.size() >= maxEvents)
        return tooLarge("a thread has too many reads, writes, fences and barriers");
      if (walk.next == thread.code.size())
        traces.push_back(std::move(walk.trace));
      else
        step(std::move(walk));
    }
    return traces;
  }

private:
  void step(Walk walk) {
    using enum Instruction::Kind;
    const Instruction &instruction = thread.code[walk.next];
    Sum a = walk.valueOf(instruction.a);
    Sum b = walk.valueOf(instruction.b);
    switch (instruction.kind) {
    case Load:
      walk.trace.registers[instruction.result] = walk.emitRead();
      break;
    case Store:
      walk.emit(TraceEvent::Kind::Write, a);
      break;
    case Atom:
    case Red:
      return update(std::move(walk), instruction, a, b);
    case Fence:
      walk.emit(TraceEvent::Kind::Fence);
      break;
    case BarrierSync:
    case BarrierArrive:
      walk.emit(TraceEvent::Kind::Barrier);
      break;
    case Add:
      walk.trace.registers[instruction.result] = plus(a, b);
      break;
    case JumpIfEqual:
    case JumpIfNotEqual:
      return jump(std::move(walk), instruction, plus(a, b, minusOne));
    }
    goOn(std::move(walk));
  }

  void update(Walk walk, const Instruction &instruction, const Sum &a, const Sum &b) {
    Sum old = walk.emitRead();
    if (instruction.kind == Instruction::Kind::Atom)
      walk.trace.registers[instruction.result] = old;
    if (instruction.update == Update::CompareAndSwap) {
      Sum difference = plus(old, a, minusOne);
      if (Walk failure = walk; failure.assume(difference, false))
        goOn(std::move(failure));
      if (!walk.assume(difference, true))
        return;
      walk.emit(TraceEvent::Kind::Write, b, difference.reads);
    } else if (instruction.update == Update::Exchange) {
      walk.emit(TraceEvent::Kind::Write, a);
    } else {
      walk.emit(TraceEvent::Kind::Write,
                plus(old, a, instruction.update == Update::Add ? 1 : minusOne));
    }
    goOn(std::move(walk));
  }

  void jump(Walk walk, const Instruction &instruction, const Sum &difference) {
    bool ifZero = instruction.kind == Instruction::Kind::JumpIfEqual;
    walk.control |= difference.reads;
    if (Walk notTaken = walk; notTaken.assume(difference, !ifZero))
      goOn(std::move(notTaken));
    if (!walk.assume(difference, ifZero))
      return;
    if (instruction.target <= walk.next) {
      if (llvm::count(walk.backwardJumps, walk.next) == retries)
        return;
      walk.backwardJumps.push_back(walk.next);
    }
    walk.next = instruction.target;
    pending.push_back(std::move(walk));
  }

  void goOn(Walk walk) {
    ++walk.next;
    pending.push_back(std::move(walk));
  }

  const Thread &thread;
  unsigned retries;
  llvm::SmallVector<Walk, 4> pending;
};

} // namespace

int64_t Sum::evaluate(const int64_t *results) const {
  uint64_t value = constant;
  for (auto [read, factor] : terms)
    value += static_cast<uint64_t>(results[read]) * factor;
  return static_cast<int64_t>(value);
}

llvm::Expected<std::vector<Trace>> tracesOf(const Thread &thread, unsigned retries) {
  return Walker(thread, retries).run();
}

llvm::Error tooLarge(const llvm::Twine &reason) {
  return llvm::createStringError("too large to check: " + reason);
}

} // namespace fencelint::ptx
