// Runs the PTX of an `asm` statement: its registers are variables, and its branches are jumps.

#include "checks/cuda/Arithmetic.h"
#include "checks/lower/Interpreter.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace fencelint::lower {

using namespace clang;
using Operand = ptx::AsmOperand;
using Flow = cuda::InstructionEffect::Flow;

class Interpreter::AssemblyRunner {
public:
  AssemblyRunner(Interpreter &interpreter, const GCCAsmStmt &assembly,
                 ArrayRef<Instruction> program)
      : self(interpreter), terms(interpreter.terms), assembly(assembly), program(program) {}

  void run() {
    llvm::SmallVector<TermId> outputs;
    for (auto [index, output] : llvm::enumerate(assembly.outputs())) {
      outputs.push_back(self.evaluate(output));
      declare("%" + std::to_string(index), output,
              assembly.isOutputPlusConstraint(index)
                  ? self.load(outputs.back(), output->getType(), output)
                  : 0);
    }
    llvm::SmallVector<TermId> inputs;
    for (auto [index, input] : llvm::enumerate(assembly.inputs())) {
      TermId value = inputs.emplace_back(self.evaluate(input));
      if (input->getType()->isPointerType())
        self.graph.pointers.insert(value);
      declare("%" + std::to_string(outputs.size() + index), input, value);
    }
    for (const Instruction &instruction : program)
      if (instruction.kind == ptx::Statement::Kind::Registers)
        for (const Operand &name : instruction.operands)
          declare(name.name, &name, 0);

    runAll(program);
    if (llvm::any_of(program, [](const Instruction &instruction) {
          return instruction.kind == ptx::Statement::Kind::Instruction &&
                 (instruction.effect.event.writes ||
                  instruction.effect.event.kind == Event::Kind::Unknown);
        }))
      self.clobber(inputs);
    for (auto [index, output] : llvm::enumerate(assembly.outputs()))
      self.store(outputs[index], read("%" + std::to_string(index)), output->getType(), &assembly);
    for (int64_t object : llvm::make_second_range(registers))
      self.state.forget(object);
  }

private:
  void declare(StringRef name, const void *identity, TermId value) {
    // One past its start, because an operand's expression may itself stand for a temporary.
    int64_t object = self.number(static_cast<const char *>(identity) + 1);
    registers[name.str()] = object;
    self.state.write({object}, value, terms);
  }

  TermId read(StringRef name) {
    auto found = registers.find(name);
    TermId value = found == registers.end() ? cuda::specialRegister(name, terms)
                                            : self.state.read({found->second}, terms);
    return value ? value : addressOfVariable(name);
  }

  /// A variable outside all namespaces has the same name in PTX.
  TermId addressOfVariable(StringRef name) {
    const auto *variable =
        self.ast.getTranslationUnitDecl()->lookup(&self.ast.Idents.get(name)).find_first<VarDecl>();
    return variable ? self.addressOf(*variable) : terms.unknown();
  }

  TermId valueOf(const Operand &operand) {
    switch (operand.kind) {
    case Operand::Kind::Name:
      return read(operand.name);
    case Operand::Kind::Literal:
      return terms.constant(operand.literal);
    case Operand::Kind::Not:
      return terms.apply(Op::Not, terms.truth(valueOf(operand.parts[0])));
    case Operand::Kind::Sum:
    case Operand::Kind::Product:
      return fold(operand.kind == Operand::Kind::Sum ? Op::Add : Op::Multiply, operand);
    case Operand::Kind::Address:
      return operand.parts[0].kind == Operand::Kind::Sum ? fold(Op::Offset, operand.parts[0])
                                                         : valueOf(operand.parts[0]);
    case Operand::Kind::List:
    case Operand::Kind::Unreadable:
      break;
    }
    return self.combine(&operand, llvm::map_to_vector(operand.parts, [&](const Operand &part) {
      return valueOf(part);
    }));
  }

  TermId fold(Op op, const Operand &operand) {
    TermId all = valueOf(operand.parts[0]);
    for (const Operand &part : llvm::drop_begin(operand.parts))
      all = terms.apply(op, all, valueOf(part));
    return all;
  }

  /// Each part of a list gets some function of the value.
  void write(const Operand &operand, TermId value) {
    for (const Operand &part : operand.parts)
      write(part, operand.parts.size() == 1 && operand.kind != Operand::Kind::Unreadable
                      ? value
                      : self.combine(&part, value));
    if (operand.kind != Operand::Kind::Name)
      return;
    if (auto found = registers.find(operand.name); found != registers.end())
      self.state.write({found->second}, value, terms);
    else
      declare(operand.name, &operand, value);
  }

  const Instruction *targetOf(const Instruction &jump) const {
    if (jump.effect.flow != Flow::Branches || jump.operands.empty())
      return nullptr;
    // Scopes may repeat a label, and the nearest is then the one that is meant.
    const Instruction *target = nullptr;
    for (const Instruction &label : program)
      if (label.kind == ptx::Statement::Kind::Label && label.name == jump.operands[0].name &&
          (!target || std::abs(&label - &jump) < std::abs(target - &jump)))
        target = &label;
    return target;
  }

  void runAll(ArrayRef<Instruction> rest) {
    for (const Instruction &label : rest)
      if (label.kind == ptx::Statement::Kind::Label)
        self.expectJumpsTo(&label);
    while (!rest.empty() && self.spend(1)) {
      const Instruction &next = rest.consume_front();
      if (next.kind == ptx::Statement::Kind::Instruction)
        runPredicated(next);
      if (next.kind != ptx::Statement::Kind::Label)
        continue;
      ArrayRef<Instruction> loop = rest;
      while (!loop.empty() && targetOf(loop.back()) != &next)
        loop = loop.drop_back();
      if (loop.empty())
        self.arriveAt(&next);
      else
        self.runJumpLoop(&next, [&] { runAll(loop); });
      rest = rest.drop_front(loop.size());
    }
  }

  void runPredicated(const Instruction &instruction) {
    ThreadState skipped = self.branch(
        instruction.predicate ? terms.truth(valueOf(*instruction.predicate)) : terms.constant(1));
    if (const Instruction *label = targetOf(instruction))
      self.jumpTo(label);
    else if (instruction.effect.endsThread())
      self.endThread(instruction.effect);
    else if (self.state.isLive())
      runInstruction(instruction);
    self.state.merge(std::move(skipped), terms);
  }

  void runInstruction(const Instruction &instruction) {
    const cuda::InstructionEffect &effect = instruction.effect;
    ArrayRef<Operand> operands = instruction.operands;
    if (effect.event.kind == Event::Kind::Unknown || effect.flow == Flow::Branches) {
      self.perform({.kind = Event::Kind::Unknown}, &assembly);
      for (const Operand &operand : operands.take_front(1))
        write(operand, terms.unknown());
    } else if (effect.event.kind != Event::Kind::Join) {
      for (unsigned element = 0; element < effect.elements; ++element)
        runElement(instruction, element);
    } else if (effect.roles == "r" && !operands.empty()) {
      auto inputs = llvm::map_to_vector(operands.drop_front(),
                                        [&](const Operand &input) { return valueOf(input); });
      TermId result = cuda::compute(ptx::Mnemonic(instruction.name), inputs, terms);
      write(operands[0], result ? result : self.combine(&instruction, inputs));
    }
  }

  void runElement(const Instruction &instruction, unsigned element) {
    const cuda::InstructionEffect &effect = instruction.effect;
    Event event = effect.event;
    const Operand *result = nullptr;
    for (auto [role, whole] : llvm::zip(effect.roles, instruction.operands)) {
      bool isVector = whole.kind == Operand::Kind::List && whole.parts.size() == effect.elements;
      const Operand &operand = isVector ? whole.parts[element] : whole;
      if (role == cuda::Result)
        result = &operand;
      else
        cuda::assign(event, role, valueOf(operand));
    }
    if (event.kind == Event::Kind::Access) {
      if (event.space == AddressSpace::Local || !event.address) {
        event = {.kind = Event::Kind::Untracked};
      } else {
        if (element > 0)
          event.address =
              terms.apply(Op::Offset, event.address, terms.constant(int64_t{element} * event.size));
        event.mayBeHoisted = isPure();
        event.lacksClobber = !clobbersMemory();
        event.isIdleUpdate = (event.rmw == RmwKind::Or || event.rmw == RmwKind::Xor) &&
                             terms.constantOf(event.value) == 0;
      }
    }
    IntType loaded{event.valueType().bits, /*isSigned=*/false};
    bool reads = event.reads;
    TermId value = self.perform(std::move(event), &assembly);
    if (result && reads && bitsOf(*result) > loaded.bits && !loadsSigned(instruction))
      value = terms.convert(value, loaded, {});
    if (result)
      write(*result, value ? value : terms.unknown());
  }

  static bool loadsSigned(const Instruction &instruction) {
    return llvm::any_of(ptx::Mnemonic(instruction.name).types(), [](ptx::DataType type) {
      return type.kind == ptx::DataType::Kind::Signed;
    });
  }

  /// Of a register. One that the statement declares is taken for a word.
  int64_t bitsOf(const Operand &operand) const {
    StringRef name = operand.name;
    unsigned index = 0;
    if (!name.consume_front("%") || name.getAsInteger(10, index) ||
        index >= assembly.getNumOutputs())
      return 32;
    return 8 * self.sizeOf(assembly.getOutputExpr(index)->getType());
  }

  bool clobbersMemory() const {
    return llvm::any_of(llvm::seq(assembly.getNumClobbers()),
                        [&](unsigned index) { return assembly.getClobber(index) == "memory"; });
  }

  /// Whether the compiler may take the statement for a function of its operands.
  bool isPure() const {
    return !assembly.isVolatile() && assembly.getNumOutputs() > 0 && !clobbersMemory();
  }

  Interpreter &self;
  Terms &terms;
  const GCCAsmStmt &assembly;
  ArrayRef<Instruction> program;
  std::map<std::string, int64_t, std::less<>> registers;
};

void Interpreter::runAssembly(const GCCAsmStmt &assembly) {
  // The host's is not PTX. Only the fences of x86, Arm and POWER are picked out.
  if (onHost) {
    std::string text = assembly.getAsmString();
    if (llvm::any_of(std::array{"fence", "lock", "dmb", "dsb", "sync"},
                     [&](StringRef word) { return StringRef(text).contains(word); }))
      emit(cuda::effectOfInstruction("fence.sc.sys", 0).event, &assembly);
    return;
  }
  auto [entry, isNew] = assemblies.try_emplace(&assembly);
  if (isNew)
    for (const ptx::Statement &statement : ptx::readAssembly(assembly.getAsmString()))
      entry->second.push_back(
          {statement, cuda::effectOfInstruction(statement.name, statement.operands.size())});
  AssemblyRunner(*this, assembly, entry->second).run();
}

} // namespace fencelint::lower
