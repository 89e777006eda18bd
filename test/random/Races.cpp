#include "test/random/Races.h"

#include "checks/ptx/Checker.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::test {
namespace {

using ptx::Instruction;
using Kind = Instruction::Kind;

struct Access {
  size_t thread;
  size_t index;
  unsigned location;
  bool writes;
  bool isGuardedPlain;
};

bool isJump(const Instruction &instruction) {
  return instruction.kind == Kind::JumpIfEqual || instruction.kind == Kind::JumpIfNotEqual;
}

std::vector<Access> accessesOf(const ptx::Program &program) {
  std::vector<Access> accesses;
  for (auto [number, thread] : llvm::enumerate(program.threads)) {
    bool blockTests = llvm::any_of(program.threads, [&](const ptx::Thread &mate) {
      return mate.block == thread.block && llvm::any_of(mate.code, isJump);
    });
    bool isGuarded = false;
    for (auto [index, one] : llvm::enumerate(thread.code)) {
      isGuarded |= isJump(one) || (blockTests && one.kind == Kind::BarrierSync);
      if (llvm::is_contained({Kind::Load, Kind::Store, Kind::Atom}, one.kind))
        accesses.push_back({number, index, one.location, one.kind != Kind::Load,
                            isGuarded && one.order == ptx::Order::Weak});
    }
  }
  return accesses;
}

void insertBefore(const Access &access, const Instruction &added, ptx::Program &program) {
  std::vector<Instruction> &code = program.threads[access.thread].code;
  for (Instruction &one : code)
    if (isJump(one) && one.target > access.index)
      ++one.target;
  code.insert(code.begin() + static_cast<ptrdiff_t>(access.index), added);
}

/// The writer sets a new word and clears it again. The other sees it set only if nothing orders
/// the two.
bool canBeUnordered(const Access &writer, const Access &other, ptx::Program program) {
  unsigned word = program.memory.size();
  unsigned seen = program.threads[other.thread].registers.size();
  program.memory.push_back(0);
  program.threads[other.thread].registers.push_back(0);
  insertBefore(writer, {.kind = Kind::Store, .location = word, .a = {.constant = 0}}, program);
  insertBefore(writer, {.kind = Kind::Store, .location = word, .a = {.constant = 1}}, program);
  insertBefore(other, {.kind = Kind::Load, .location = word, .result = seen}, program);
  auto seesItSet = [&](const ptx::Outcome &end) { return end.registers[other.thread][seen] == 1; };
  auto run = llvm::expectedToOptional(ptx::findExecution(program, seesItSet, {.retries = 0}));
  return run && run->has_value();
}

} // namespace

bool racesBehindASignal(const ptx::Program &program) {
  std::vector<Access> accesses = accessesOf(program);
  for (const Access &writer : accesses)
    for (const Access &other : accesses)
      if (writer.writes && writer.thread != other.thread && writer.location == other.location &&
          (writer.isGuardedPlain || other.isGuardedPlain) && canBeUnordered(writer, other, program))
        return true;
  return false;
}

} // namespace fencelint::test
