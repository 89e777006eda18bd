// Random programs against a second, far simpler judge: running their threads in every interleaving.

#include "checks/ptx/Checker.h"

#include <gtest/gtest.h>

#include <random>

namespace fencelint::test {
namespace {

using namespace ptx;
using Kind = Instruction::Kind;

void perform(const Instruction &instruction, std::vector<int64_t> &registers, int64_t &cell) {
  const int64_t old = cell;
  const int64_t a = instruction.a.reg ? registers[*instruction.a.reg] : instruction.a.constant;
  if (instruction.kind != Kind::Store)
    registers[instruction.result] = old;
  if (instruction.kind == Kind::Load)
    return;
  if (instruction.kind == Kind::Store || instruction.update == Update::Exchange)
    cell = a;
  else if (instruction.update == Update::CompareAndSwap)
    cell = old == a ? instruction.b.constant : old;
  else
    cell = instruction.update == Update::Add ? old + a : old - a;
}

void interleave(const Program &program, const Outcome &state, std::vector<size_t> &done,
                std::set<Outcome> &outcomes) {
  bool isFinished = true;
  for (size_t thread = 0; thread < done.size(); ++thread) {
    if (done[thread] == program.threads[thread].code.size())
      continue;
    isFinished = false;
    const Instruction &instruction = program.threads[thread].code[done[thread]++];
    Outcome next = state;
    perform(instruction, next.registers[thread], next.memory[instruction.location]);
    interleave(program, next, done, outcomes);
    --done[thread];
  }
  if (isFinished)
    outcomes.insert(state);
}

std::set<Outcome> interleavings(const Program &program) {
  Outcome start{.memory = program.memory};
  for (const Thread &thread : program.threads)
    start.registers.push_back(thread.registers);
  std::vector<size_t> done(program.threads.size());
  std::set<Outcome> outcomes;
  interleave(program, start, done, outcomes);
  return outcomes;
}

Program randomProgram(unsigned seed) {
  std::mt19937 random(seed);
  auto below = [&](unsigned end) -> unsigned { return random() % end; };
  Program program{.memory = {0, 0}};
  const unsigned threads = 2 + below(2);
  for (unsigned thread = 0; thread < threads; ++thread) {
    program.threads.push_back({.block = thread, .cluster = thread, .registers = {1, 2, 3}});
    for (unsigned index = 0; index < 6 / threads; ++index)
      program.threads.back().code.push_back(
          {.kind = std::array{Kind::Load, Kind::Store, Kind::Atom}.at(below(3)),
           .order = Order::Relaxed,
           .update = static_cast<Update>(below(4)),
           .location = below(2),
           .result = index,
           .a = below(3) ? Operand{.constant = below(3)} : Operand{below(3)},
           .b = {.constant = 7}});
  }
  return program;
}

Program withFencesBetween(Program program) {
  for (Thread &thread : program.threads)
    for (size_t index = 1; index < thread.code.size(); index += 2)
      thread.code.insert(std::next(thread.code.begin(), static_cast<int>(index)),
                         {Kind::Fence, Order::SeqCst});
  return program;
}

TEST(Model, AllowsEveryInterleavingAndWithFencesNothingElse) {
  unsigned weaker = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Program program = randomProgram(seed);
    const std::set<Outcome> sequential = interleavings(program);
    const std::set<Outcome> relaxed = llvm::cantFail(allowedOutcomes(program));
    EXPECT_TRUE(std::ranges::includes(relaxed, sequential)) << "seed " << seed;
    EXPECT_TRUE(llvm::cantFail(allowedOutcomes(withFencesBetween(program))) == sequential)
        << "seed " << seed;
    weaker += relaxed != sequential;
  }
  EXPECT_GT(weaker, 0U);
}

} // namespace
} // namespace fencelint::test
