#include "test/random/oracle/Module.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

namespace fencelint::oracle {
namespace {

using llvm::StringRef;

/// Without comments, and without the braces that only group statements.
std::vector<std::string> statementsOf(StringRef ptx) {
  std::vector<std::string> statements(1);
  for (StringRef line : llvm::split(ptx, '\n')) {
    line = line.split("//").first.trim();
    if (line.starts_with(".version") || line.starts_with(".target") ||
        line.starts_with(".address_size"))
      continue;
    for (char c : line) {
      bool endsLabel = c == ':' && line.ends_with(":");
      if (c != ';' && c != '{' && c != '}')
        statements.back() += c;
      if (c == ';' || c == '{' || c == '}' || endsLabel)
        statements.emplace_back();
    }
    statements.back() += ' ';
  }
  return statements;
}

void findLiveRegisters(Kernel &kernel) {
  std::vector<llvm::BitVector> live(kernel.code.size() + 1,
                                    llvm::BitVector(kernel.registers.size()));
  for (bool changed = true; std::exchange(changed, false);)
    for (size_t at = kernel.code.size(); at-- > 0;) {
      const Instruction &instruction = kernel.code[at];
      llvm::BitVector needed = live[at + 1];
      if (instruction.opcode == "bra")
        needed |= live[instruction.operands[0].constant];
      if (instruction.predicate)
        needed.set(*instruction.predicate);
      else if (instruction.setsRegister())
        needed.reset(*instruction.operands[0].reg);
      for (const Operand &operand :
           llvm::drop_begin(instruction.operands, instruction.setsRegister()))
        if (operand.reg)
          needed.set(*operand.reg);
      changed |= needed != live[at];
      live[at] = std::move(needed);
    }
  for (auto [at, instruction] : llvm::enumerate(kernel.code))
    if (instruction.opcode == "bra" && std::cmp_less_equal(instruction.operands[0].constant, at))
      kernel.liveAtLoopHead[instruction.operands[0].constant] =
          live[instruction.operands[0].constant];
}

class Reader {
public:
  Module read(StringRef ptx) {
    for (const std::string &whole : statementsOf(ptx)) {
      StringRef statement = StringRef(whole).trim();
      if (statement.contains(".entry") || statement.contains(".func"))
        startKernel(statement);
      else if (statement.starts_with("."))
        declare(statement);
      else if (statement.consume_back(":"))
        labels[statement] = kernel->code.size();
      else if (!statement.empty() && kernel)
        addInstruction(statement);
    }
    finishKernel();
    return std::move(module);
  }

private:
  static StringRef lastWord(StringRef text) { return text.substr(text.find_last_of(" \t") + 1); }

  void startKernel(StringRef header) {
    finishKernel();
    std::string name = llvm::demangle(lastWord(header.split('(').first.rtrim()));
    kernel = &module[StringRef(name).split('(').first.str()];
  }

  void finishKernel() {
    if (!kernel)
      return;
    for (const auto &[at, label] : std::exchange(branches, {}))
      kernel->code[at].operands = {{.constant = static_cast<int64_t>(labels.at(label))}};
    findLiveRegisters(*kernel);
  }

  void declare(StringRef declaration) {
    int64_t base = declaration.contains(".global")   ? globalBase
                   : declaration.contains(".shared") ? sharedBase
                   : declaration.contains(".local")  ? localBase
                                                     : 0;
    if (base == 0)
      return;
    StringRef symbol = lastWord(declaration.split('=').first.rtrim()).split('[').first;
    std::string name = llvm::demangle(symbol);
    auto number = numbers.try_emplace(base == localBase ? "" : name.substr(name.rfind(':') + 1),
                                      numbers.size());
    addresses[symbol] = base + number.first->second * objectSize;
  }

  unsigned registerNamed(StringRef name) {
    return kernel->registers.try_emplace(name, kernel->registers.size()).first->second;
  }

  Operand readOperand(StringRef text) {
    auto [base, offset] = text.trim(" \t[]").split('+');
    Operand operand;
    offset.trim().getAsInteger(0, operand.constant);
    base = base.trim();
    if (int64_t number = 0; !base.getAsInteger(0, number))
      operand.constant += number;
    else if (auto variable = addresses.find(base); variable != addresses.end())
      operand.constant += variable->second;
    else if (base.contains("_param_") && !base.rsplit('_').second.getAsInteger(10, number))
      operand.constant = parameterBase + number * objectSize;
    else
      operand.reg = registerNamed(base);
    return operand;
  }

  void addInstruction(StringRef text) {
    Instruction &instruction = kernel->code.emplace_back();
    StringRef word;
    std::tie(word, text) = llvm::getToken(text);
    if (word.consume_front("@")) {
      instruction.isNegated = word.consume_front("!");
      instruction.predicate = registerNamed(word);
      std::tie(word, text) = llvm::getToken(text);
    }
    auto [opcode, qualifiers] = word.split('.');
    instruction.opcode = opcode;
    for (StringRef qualifier : llvm::split(qualifiers, '.'))
      instruction.qualifiers.push_back(qualifier.str());
    if (opcode == "bra")
      branches.emplace_back(kernel->code.size() - 1, text.trim().str());
    else if (!text.trim().empty())
      for (StringRef operand : llvm::split(text, ','))
        instruction.operands.push_back(readOperand(operand));
  }

  Module module;
  Kernel *kernel = nullptr;
  llvm::StringMap<int64_t> numbers;
  llvm::StringMap<int64_t> addresses;
  llvm::StringMap<size_t> labels;
  std::vector<std::pair<size_t, std::string>> branches;
};

} // namespace

bool Instruction::setsRegister() const {
  return !operands.empty() && operands[0].reg &&
         !llvm::is_contained({"st", "red", "bar", "barrier", "nanosleep"}, opcode);
}

Module readModule(llvm::StringRef ptx) { return Reader().read(ptx); }

} // namespace fencelint::oracle
