#include "checks/cuda/InlinePtx.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::cuda {
namespace {

using Words = llvm::SmallVector<llvm::StringRef>;
using Kind = Event::Kind;

std::optional<unsigned> operandNumber(llvm::StringRef text) {
  unsigned number = 0;
  text = text.trim(" \t\r\n[]{}");
  return text.consume_front("%") && !text.consumeInteger(10, number) ? std::optional(number)
                                                                     : std::nullopt;
}

std::optional<int64_t> literal(llvm::StringRef text) {
  int64_t number = 0;
  return text.trim().getAsInteger(0, number) ? std::nullopt : std::optional(number);
}

void readQualifier(llvm::StringRef word, Event &event) {
  event.acquires |= word == "acquire" || word == "acq_rel" || word == "sc";
  event.releases |= word == "release" || word == "acq_rel" || word == "sc";
  event.isSequential |= word == "sc";
  event.scope = llvm::StringSwitch<ThreadScope>(word)
                    .Case("cta", ThreadScope::Block)
                    .Case("cluster", ThreadScope::Cluster)
                    .Cases({"gpu", "gl"}, ThreadScope::Device)
                    .Cases({"sys", "volatile"}, ThreadScope::System)
                    .Default(event.scope);
  event.mode = llvm::StringSwitch<AccessMode>(word)
                   .Cases({"relaxed", "acquire", "release"}, AccessMode::Atomic)
                   .Case("volatile", AccessMode::Volatile)
                   .Cases({"cg", "cv", "wt"}, std::max(AccessMode::Uncached, event.mode))
                   .Case("nc", AccessMode::ReadOnlyCache)
                   .Default(event.mode);
  event.rmw = llvm::StringSwitch<RmwKind>(word)
                  .Case("add", RmwKind::Add)
                  .Cases({"inc", "dec"}, RmwKind::Wrap)
                  .Case("exch", RmwKind::Exchange)
                  .Case("cas", RmwKind::CompareAndSwap)
                  .Cases({"min", "max"}, RmwKind::Extremum)
                  .Cases({"and", "or", "xor"}, RmwKind::Bits)
                  .Default(event.rmw);
}

PtxInstruction readAccess(llvm::StringRef opcode, llvm::StringRef operands, Event event) {
  event.kind = Kind::Access;
  event.reads = opcode == "ld" || opcode == "atom";
  event.writes = opcode != "ld";
  if (opcode == "atom" || opcode == "red")
    event.mode = AccessMode::Atomic;

  auto [before, rest] = operands.split('[');
  auto [address, after] = rest.split(']');
  auto [first, second] = after.split(',').second.split(',');
  bool compares = event.rmw == RmwKind::CompareAndSwap;
  PtxInstruction instruction{std::move(event), operandNumber(before), operandNumber(address)};
  instruction.value = operandNumber(compares ? second : first);
  instruction.literalValue = literal(compares ? second : first);
  if (compares) {
    instruction.expected = operandNumber(first);
    instruction.literalExpected = literal(first);
  }
  return instruction;
}

std::optional<PtxInstruction> readMove(llvm::StringRef operands) {
  auto [target, source] = operands.split(',');
  auto [name, dimension] = source.trim().ltrim('%').split('.');
  Op op = llvm::StringSwitch<Op>(name)
              .Case("laneid", Op::Lane)
              .Case("tid", Op::ThreadIndex)
              .Case("ctaid", Op::BlockIndex)
              .Default(Op::None);
  if (op == Op::None)
    return std::nullopt;
  return PtxInstruction{.result = operandNumber(target),
                        .specialRegister = {op, dimension.empty() ? 0 : dimension[0] - 'x'}};
}

std::optional<PtxInstruction> readInstruction(llvm::StringRef text) {
  auto [mnemonic, operands] = llvm::getToken(text.ltrim(" \t\r\n{}"));
  while (mnemonic.starts_with("@") || mnemonic.ends_with(":"))
    std::tie(mnemonic, operands) = llvm::getToken(operands);
  Words words(llvm::split(mnemonic, '.'));
  llvm::StringRef opcode = words.front();
  Event event{.scope = ThreadScope::Device};
  for (llvm::StringRef word : llvm::drop_begin(words))
    readQualifier(word, event);

  if (llvm::is_contained({"ld", "st", "atom", "red"}, opcode))
    return readAccess(opcode, operands, std::move(event));
  if (opcode == "mov")
    return readMove(operands);
  if ((opcode == "membar" || opcode == "fence") && !mnemonic.contains("proxy")) {
    event.kind = Kind::Fence;
    event.isSequential |= opcode == "membar";
    if (!event.acquires && !event.releases)
      event.acquires = event.releases = true;
  } else if (opcode == "mbarrier" || opcode == "bra" || mnemonic.starts_with("barrier.cluster")) {
    event.kind = Kind::Opaque;
  } else if (opcode == "bar" || opcode == "barrier") {
    event.kind = Kind::Barrier;
    event.scope = mnemonic.contains("warp") ? ThreadScope::Warp : ThreadScope::Block;
  } else {
    return std::nullopt;
  }
  return PtxInstruction{std::move(event)};
}

} // namespace

std::vector<PtxInstruction> readInlinePtx(llvm::StringRef text) {
  std::vector<PtxInstruction> instructions;
  for (llvm::StringRef statement : llvm::split(text, ';'))
    if (std::optional<PtxInstruction> instruction = readInstruction(statement))
      instructions.push_back(std::move(*instruction));
  return instructions;
}

} // namespace fencelint::cuda
