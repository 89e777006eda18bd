// Reads a litmus test's memory and threads.

#include "checks/core/ByteOrderMark.h"
#include "checks/ptx/litmus/Condition.h"
#include "checks/ptx/litmus/Opcode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace fencelint::ptx {
namespace {

using llvm::StringRef;
using Kind = Instruction::Kind;

constexpr size_t maxBytes = size_t{64} * 1024;
constexpr size_t maxThreads = 16;
constexpr size_t maxInstructions = 128;
constexpr size_t maxNames = 64;

bool isRegisterName(StringRef word) {
  return word.consume_front("r") && !word.empty() && llvm::all_of(word, llvm::isDigit);
}

class Reader {
public:
  explicit Reader(StringRef text) : scanner(text) {}

  llvm::Expected<LitmusTest> read() {
    readTitle();
    readFirstValues();
    readHeaders();
    setFirstRegisters();
    while (!scanner.peek().empty() && !isAtFinalClause(scanner))
      readRow();
    resolveJumps();
    readFinalClause(scanner, test);
    if (llvm::Error error = scanner.error())
      return error;
    return std::move(test);
  }

private:
  struct FirstRegister {
    StringRef thread;
    StringRef name;
    int64_t value;
  };

  struct Jump {
    unsigned thread;
    size_t instruction;
    StringRef label;
  };

  void readTitle() {
    if (scanner.peek() != "PTX")
      return scanner.failExpecting("'PTX' and the test's name");
    test.name = scanner.takeLine().drop_front(StringRef("PTX").size()).ltrim();
    if (test.name.empty())
      scanner.fail("the test needs a name after 'PTX'");
  }

  void readFirstValues() {
    scanner.expect("{");
    while (!scanner.hasFailed() && !scanner.consume("}")) {
      if (!scanner.isAtName() && !scanner.isAtNumber())
        return scanner.failExpecting("a first value such as x=0, or '}'");
      StringRef word = scanner.take();
      if (scanner.consume(":")) {
        StringRef name = scanner.name("a register");
        scanner.expect("=");
        firstRegisters.push_back({word, name, scanner.number()});
      } else {
        scanner.expect("=");
        if (llvm::is_contained(test.locations, word))
          scanner.fail("'" + word + "' has a first value already");
        unsigned index = location(word);
        test.program.memory[index] = scanner.number();
      }
      if (scanner.peek() != "}")
        scanner.expect(";");
    }
  }

  void setFirstRegisters() {
    for (const auto &[threadName, name, value] : firstRegisters) {
      std::optional<unsigned> thread = threadNumber(threadName);
      if (!thread || *thread >= test.registers.size())
        return scanner.failAt(threadName, "the test has no thread '" + threadName + "'");
      if (llvm::is_contained(test.registers[*thread], name))
        return scanner.failAt(name, "'" + name + "' has a first value already");
      unsigned index = reg(*thread, name);
      test.program.threads[*thread].registers[index] = value;
    }
  }

  void readHeaders() {
    std::vector<Thread> &threads = test.program.threads;
    do {
      scanner.expect("P" + std::to_string(threads.size()));
      scanner.expect("@");
      threads.push_back(readPlace());
      limit(threads.size(), maxThreads, "threads");
    } while (scanner.consume("|"));
    scanner.expect(";");
    if (threadsInClusters != 0 && threadsInClusters != threads.size())
      scanner.fail("give every thread a cluster, or none");
    test.registers.resize(threads.size());
    test.code.resize(threads.size());
  }

  Thread readPlace() {
    llvm::StringMap<unsigned> numbers;
    do {
      if (!llvm::is_contained({"cta", "cluster", "gpu"}, scanner.peek()))
        scanner.failExpecting("'cta', 'cluster' or 'gpu'");
      StringRef level = scanner.take();
      int64_t number = scanner.number();
      if (!std::in_range<unsigned>(number) || !numbers.try_emplace(level, number).second)
        scanner.fail("'" + level + "' takes one number, from 0");
    } while (scanner.consume(","));
    if (!numbers.contains("cta") || !numbers.contains("gpu"))
      scanner.fail("a thread needs a place such as 'cta 0, gpu 0'");
    threadsInClusters += numbers.count("cluster");
    // In a launch without clusters each block is one.
    return {numbers["cta"], numbers[numbers.contains("cluster") ? "cluster" : "cta"],
            numbers["gpu"]};
  }

  void readRow() {
    for (unsigned thread = 0; thread < test.code.size(); ++thread) {
      readCell(thread);
      scanner.expect(thread + 1 < test.code.size() ? "|" : ";");
    }
  }

  void readCell(unsigned thread) {
    std::vector<Instruction> &code = test.program.threads[thread].code;
    while (scanner.isAtName()) {
      StringRef word = scanner.take();
      if (!scanner.consume(":")) {
        code.push_back(readInstruction(thread, word));
        test.code[thread].push_back({scanner.lineOf(word), scanner.textFrom(word).str()});
        return limit(code.size(), maxInstructions, "instructions in a thread");
      }
      if (!labels.try_emplace({thread, word}, code.size()).second)
        scanner.fail("the thread has a label '" + word + "' already");
    }
  }

  Instruction readInstruction(unsigned thread, StringRef opcode) {
    if (opcode == "goto" || opcode == "beq" || opcode == "bne")
      return readJump(thread, opcode);
    if (opcode == "ld" || opcode == "add")
      return readArithmetic(thread, opcode);
    llvm::Expected<Instruction> instruction = readOpcode(opcode);
    if (!instruction) {
      scanner.fail(llvm::toString(instruction.takeError()));
      return {Kind::Fence};
    }
    if (instruction->kind == Kind::BarrierSync || instruction->kind == Kind::BarrierArrive) {
      instruction->a.constant = scanner.number();
      if (scanner.consume(","))
        scanner.fail("named barriers, which have an id or a quorum, are not supported");
    } else if (instruction->kind != Kind::Fence) {
      readAccessOperands(thread, *instruction);
    }
    return *instruction;
  }

  void readAccessOperands(unsigned thread, Instruction &access) {
    if (access.kind == Kind::Load || access.kind == Kind::Atom) {
      access.result = reg(thread, scanner.name("a register"));
      scanner.expect(",");
    }
    access.location = location(scanner.name("a location"));
    if (access.kind != Kind::Load)
      access.a = nextOperand(thread);
    if (access.update == Update::CompareAndSwap)
      access.b = nextOperand(thread);
  }

  Instruction readArithmetic(unsigned thread, StringRef opcode) {
    Instruction sum{.kind = Kind::Add, .result = reg(thread, scanner.name("a register"))};
    sum.a = nextOperand(thread);
    if (opcode == "add")
      sum.b = nextOperand(thread);
    return sum;
  }

  Instruction readJump(unsigned thread, StringRef opcode) {
    Instruction jump{opcode == "bne" ? Kind::JumpIfNotEqual : Kind::JumpIfEqual};
    if (opcode != "goto") {
      jump.a = operand(thread);
      jump.b = nextOperand(thread);
      scanner.expect(",");
    }
    jumps.push_back({thread, test.code[thread].size(), scanner.name("a label")});
    return jump;
  }

  void resolveJumps() {
    for (const auto &[thread, instruction, label] : jumps) {
      auto found = labels.find({thread, label});
      if (found == labels.end())
        return scanner.failAt(label, "P" + llvm::Twine(thread) + " has no label '" + label + "'");
      test.program.threads[thread].code[instruction].target = found->second;
    }
  }

  Operand operand(unsigned thread) {
    if (scanner.isAtNumber())
      return {.constant = scanner.number()};
    return {reg(thread, scanner.name("a register or a number"))};
  }

  Operand nextOperand(unsigned thread) {
    scanner.expect(",");
    return operand(thread);
  }

  unsigned reg(unsigned thread, StringRef name) {
    if (!isRegisterName(name))
      scanner.failAt(name, "expected a register such as r0, not '" + name + "'");
    return indexOf(name, test.registers[thread], test.program.threads[thread].registers,
                   "registers in a thread");
  }

  unsigned location(StringRef name) {
    if (isRegisterName(name) || threadNumber(name))
      scanner.failAt(name, "expected a location such as x, not '" + name + "'");
    return indexOf(name, test.locations, test.program.memory, "locations");
  }

  /// Enters a new name, with zero for its first value.
  unsigned indexOf(StringRef name, std::vector<std::string> &names, std::vector<int64_t> &values,
                   StringRef what) {
    unsigned index = llvm::find(names, name) - names.begin();
    if (index == names.size()) {
      names.push_back(name.str());
      values.push_back(0);
      limit(names.size(), maxNames, what);
    }
    return index;
  }

  void limit(size_t count, size_t most, StringRef what) {
    if (count > most)
      scanner.fail("too large to check: more than " + llvm::Twine(most) + " " + what);
  }

  Scanner scanner;
  LitmusTest test;
  std::vector<FirstRegister> firstRegisters; ///< They come before the threads do.
  size_t threadsInClusters = 0;
  std::map<std::pair<unsigned, StringRef>, unsigned> labels;
  std::vector<Jump> jumps;
};

} // namespace

llvm::Expected<LitmusTest> readLitmus(StringRef bytes) {
  if (bytes.size() > maxBytes)
    return llvm::createStringError(
        "line " + llvm::Twine(1 + bytes.take_front(maxBytes).count('\n')) +
        ": too large to check: more than " + llvm::Twine(maxBytes / 1024) + " KiB");
  bytes.consume_front(byteOrderMark);
  return Reader(bytes).read();
}

} // namespace fencelint::ptx
