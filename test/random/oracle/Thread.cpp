#include "test/random/oracle/Thread.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

namespace fencelint::oracle {
namespace {

using Kind = Action::Kind;
using llvm::StringRef;

/// A value as an operand of a type such as `u32` reads.
int64_t asType(int64_t value, StringRef type) {
  unsigned bits = 0;
  if (type == "pred")
    return value & 1;
  if (type.drop_front().getAsInteger(10, bits) || bits == 64)
    return value;
  return type.starts_with("s") ? llvm::SignExtend64(value, bits)
                               : value & llvm::maskTrailingOnes<uint32_t>(bits);
}

std::optional<int64_t> compare(StringRef test, int64_t a, int64_t b) {
  return llvm::StringSwitch<std::optional<int64_t>>(test)
      .Case("eq", a == b)
      .Case("ne", a != b)
      .Cases({"lt", "lo"}, a < b)
      .Cases({"le", "ls"}, a <= b)
      .Cases({"gt", "hi"}, a > b)
      .Cases({"ge", "hs"}, a >= b)
      .Default(std::nullopt);
}

/// Values are small, so nothing overflows. Nothing for an operation that is not known.
std::optional<int64_t> compute(StringRef operation, int64_t a, int64_t b, int64_t c) {
  return llvm::StringSwitch<std::optional<int64_t>>(operation)
      .Cases({"mov", "cvt", "cvta", "ld"}, a)
      .Case("exch", b)
      .Case("add", a + b)
      .Case("sub", a - b)
      .Case("mul", static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b)))
      .Case("mad", static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b) + c))
      .Case("div", b != 0 ? a / b : 0)
      .Case("rem", b != 0 ? a % b : 0)
      .Case("neg", -a)
      .Case("not", ~a)
      .Case("and", a & b)
      .Case("or", a | b)
      .Case("xor", a ^ b)
      .Case("shl", a << (b & 63))
      .Case("shr", a >> (b & 63))
      .Case("min", std::min(a, b))
      .Case("max", std::max(a, b))
      .Case("inc", a >= b ? 0 : a + 1)
      .Case("selp", c != 0 ? a : b)
      .Default(std::nullopt);
}

std::optional<int64_t> compute(const Instruction &instruction, std::array<int64_t, 4> in) {
  StringRef type = instruction.qualifiers.back();
  auto [a, b, c, d] = in;
  if (instruction.opcode == "isspacep")
    return instruction.has("local")    ? a >= localBase
           : instruction.has("shared") ? a >= sharedBase && a < localBase
                                       : a < sharedBase;
  if (instruction.opcode == "bfi") {
    int64_t field = ((int64_t{1} << d) - 1) << c;
    return (b & ~field) | (a << c & field);
  }
  if (instruction.has("hi") && instruction.opcode != "setp")
    return std::nullopt;
  if (instruction.opcode == "setp")
    return instruction.operands.size() == 3
               ? compare(instruction.qualifiers.front(), asType(a, type), asType(b, type))
               : std::nullopt;
  std::optional<int64_t> result = compute(instruction.opcode, asType(a, type), asType(b, type), c);
  if (!result || instruction.has("wide"))
    return result;
  return asType(*result, instruction.opcode == "cvt" ? instruction.qualifiers.front() : type);
}

} // namespace

Thread::Thread(const Placement &placement)
    : kernel(placement.kernel), registers(kernel->registers.size()) {
  const std::pair<StringRef, int64_t> special[] = {
      {"%tid.x", placement.thread[0]},   {"%tid.y", placement.thread[1]},
      {"%ntid.x", placement.threads[0]}, {"%ntid.y", placement.threads[1]},
      {"%ctaid.x", placement.block},     {"%nctaid.x", placement.blocks}};
  for (auto [name, value] : special)
    if (auto found = kernel->registers.find(name); found != kernel->registers.end())
      registers[found->second] = value;
  run();
}

int64_t Thread::valueOf(size_t index) const {
  if (index >= instruction().operands.size())
    return 0;
  const Operand &operand = instruction().operands[index];
  return (operand.reg ? registers[*operand.reg] : 0) + operand.constant;
}

std::optional<int64_t> Thread::update(int64_t old) const {
  size_t first = action.isReduction ? 1 : 2;
  StringRef type = instruction().qualifiers.back();
  int64_t operand = asType(valueOf(first), type);
  if (instruction().has("cas"))
    return asType(old, type) == operand ? std::optional(asType(valueOf(3), "s32")) : std::nullopt;
  for (const std::string &qualifier : instruction().qualifiers)
    if (std::optional<int64_t> result = compute(qualifier, asType(old, type), operand, 0))
      return asType(*result, "s32");
  llvm_unreachable("an update with no operation");
}

Action Thread::describe() const {
  const Instruction &now = instruction();
  Action next{llvm::StringSwitch<Kind>(now.opcode)
                  .Case("ld", Kind::Load)
                  .Case("st", Kind::Store)
                  .Cases({"atom", "red"}, Kind::Update)
                  .Cases({"fence", "membar"}, Kind::Fence)
                  .Cases({"bar", "barrier"}, now.has("arrive") ? Kind::Arrive : Kind::Barrier)
                  .Cases({"ret", "exit", "trap"}, Kind::Exit)
                  .Default(Kind::Unsupported)};
  next.isSequential = now.opcode == "membar" || now.has("sc");
  bool isBoth = next.isSequential || now.has("acq_rel");
  next.acquires = isBoth || now.has("acquire");
  next.releases = isBoth || now.has("release");
  next.isStrong = next.acquires || next.releases || next.kind == Kind::Update ||
                  now.has("relaxed") || now.has("volatile");
  next.isReduction = now.opcode == "red";
  next.scope = now.has("cta")                          ? Scope::Block
               : now.has("sys") || now.has("volatile") ? Scope::System
                                                       : Scope::Device;
  next.address = valueOf(now.setsRegister() ? 1 : 0);
  next.value = next.kind == Kind::Store ? asType(valueOf(1), "s32") : valueOf(1) / 32;
  return next;
}

bool Thread::repeats() {
  auto head = kernel->liveAtLoopHead.find(at);
  if (head == kernel->liveAtLoopHead.end())
    return false;
  Visit visit{at, {}, actions};
  for (unsigned live : head->second.set_bits())
    visit.live.push_back(registers[live]);
  llvm::append_range(visit.live, llvm::make_second_range(locals));
  for (const Visit &earlier : visits)
    if (earlier.head == at && earlier.live == visit.live) {
      roundStart = earlier.actions;
      return true;
    }
  visits.push_back(std::move(visit));
  return false;
}

bool Thread::accessLocal() {
  if (action.address < localBase || (action.kind != Kind::Load && action.kind != Kind::Store))
    return false;
  if (action.kind == Kind::Load)
    registers[*instruction().operands[0].reg] = locals[action.address];
  else
    locals[action.address] = valueOf(1);
  return true;
}

void Thread::run() {
  for (;; ++at) {
    if (at == kernel->code.size() || repeats()) {
      action = {at == kernel->code.size() ? Kind::Exit : Kind::Spin};
      return;
    }
    const Instruction &now = instruction();
    if ((now.predicate && (registers[*now.predicate] != 0) == now.isNegated) ||
        now.opcode == "nanosleep" || now.has("warp"))
      continue;
    if (now.opcode == "bra") {
      at = valueOf(0) - 1;
      continue;
    }
    action = describe();
    bool computes = action.kind == Kind::Unsupported || now.has("param");
    if (std::optional<int64_t> result =
            computes && now.setsRegister()
                ? compute(now, {valueOf(1), valueOf(2), valueOf(3), valueOf(4)})
                : std::nullopt)
      registers[*now.operands[0].reg] = *result;
    else if (!accessLocal())
      return;
  }
}

void Thread::complete(int64_t result, bool hasEffect) {
  if (instruction().setsRegister())
    registers[*instruction().operands[0].reg] = result;
  if (hasEffect)
    visits.clear();
  ++actions;
  ++at;
  run();
}

} // namespace fencelint::oracle
