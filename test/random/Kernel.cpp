#include "test/random/Kernel.h"

#include "test/random/Sketch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <map>

namespace fencelint::test {
namespace {

using llvm::formatv;

struct Word {
  std::string object;
  std::string address;
};

/// Spells a sketch in CUDA.
class Writer {
public:
  explicit Writer(unsigned seed) : dice(seed), sketch(randomSketch(dice)), kernel{seed} {
    std::map<unsigned, unsigned> inBlock;
    for (const Role &role : sketch)
      kernel.threads.push_back({role.block, 32 * inBlock[role.block]++});
  }

  Kernel write() && {
    declareWords();
    std::vector<llvm::ArrayRef<Action>> left;
    for (const Role &role : sketch)
      left.emplace_back(role.actions);
    if (isSymmetric())
      left.resize(1);
    while (true) {
      for (auto [index, actions] : llvm::enumerate(left))
        writeUpToBarrier(index, actions);
      if (left.front().empty())
        break;
      line("__syncthreads();");
      for (llvm::ArrayRef<Action> &actions : left)
        actions.consume_front();
    }
    close();
    return std::move(kernel);
  }

private:
  void line(const std::string &text) {
    kernel.lines.push_back(std::string(size_t{2} * depth, ' ') + text);
  }
  void open(const std::string &head) {
    line(head + " {");
    ++depth;
  }
  void close() {
    --depth;
    line("}");
  }

  bool isOneBlock() const { return sketch.back().block == 0; }
  bool isSymmetric() const { return sketch.size() == 2 && sketch[0].actions == sketch[1].actions; }

  void declareWords() {
    std::map<char, std::vector<unsigned>> users;
    for (const Role &role : sketch)
      for (Action action : role.actions)
        if (action.word)
          users[action.word].push_back(role.block);
    std::string parameters;
    std::vector<std::string> shared;
    for (const auto &[letter, blocks] : users) {
      std::string name = {letter, '@'};
      words[letter] = {name, "&" + name};
      if (llvm::all_equal(blocks) && dice.percent(65)) {
        shared.push_back("s" + name);
        words[letter] = {"s" + name, "&s" + name};
      } else if (dice.percent(20)) {
        line("static __device__ int " + name + ";");
      } else if (dice.percent(15)) {
        std::string element = formatv("words@[{0}]", words.size());
        words[letter] = {element, "&" + element};
      } else {
        parameters += "int *" + name + ", ";
        words[letter] = {"*" + name, name};
      }
    }
    open("__global__ void kernel@(" + parameters + "int *words@, int *out@)");
    for (const std::string &name : shared) {
      line("__shared__ int " + name + "; // set-up");
      line("if (threadIdx.x == 0) " + name + " = 0; // set-up");
    }
    if (!shared.empty())
      line("__syncthreads(); // set-up");
  }

  void writeUpToBarrier(size_t role, llvm::ArrayRef<Action> &actions) {
    if (actions.empty() || actions.front().kind == Action::Barrier)
      return;
    auto [block, thread] = kernel.threads[role];
    if (isSymmetric())
      open(isOneBlock() ? "if (blockIdx.x == 0)" : "if (threadIdx.x == 0)");
    else
      open(formatv("if (blockIdx.x == {0} && threadIdx.x == {1})", block, thread));
    // An `if` would end at the next barrier, and leave what follows that unguarded.
    mayBranch = !llvm::is_contained(actions, Action{Action::Barrier});
    while (!actions.empty() && actions.front().kind != Action::Barrier)
      writeAction(actions.consume_front());
    while (depth > 1)
      close();
  }

  void writeAction(Action action) {
    const Word &word = words[action.word];
    switch (action.kind) {
    case Action::Write:
      return writeStore(word, action.value);
    case Action::Read:
      return report(keep(load(word)));
    case Action::Count:
      return reportOrDiscard(call("atomicAdd", word, "1"));
    case Action::PlainWrite:
      return line(formatv("{0} = {1};", word.object, action.value));
    case Action::PlainRead:
      return report(keep(word.object));
    case Action::PlainCount:
      return line(formatv("{0} = {1} + 1;", word.object, keep(word.object)));
    case Action::Await:
      return writeCondition(load(word), action.value);
    case Action::Ticket:
      return writeBranch(call("atomicAdd", word, "1"), action.value);
    case Action::Lock:
      return writeCondition(
          dice.percent(70) ? call("atomicCAS", word, "0, 1") : call("atomicExch", word, "1"), 0);
    case Action::Fence:
      return line(fence());
    case Action::Barrier:
      llvm_unreachable("barriers stand between the roles' parts");
    }
  }

  void writeStore(const Word &word, int value) {
    std::string operand = std::to_string(value);
    if (dice.percent(15))
      line(formatv("*(volatile int *){0} = {1};", word.address, value));
    else if (dice.percent(8))
      line(member(word, "store(" + operand + ", ", "release") + ";");
    else if (value == 1 && dice.percent(15))
      reportOrDiscard(call("atomicCAS", word, "0, 1"));
    else
      reportOrDiscard(call("atomicExch", word, operand));
  }

  void writeCondition(const std::string &read, int value) {
    if (mayBranch && dice.percent(30))
      return writeBranch(read, value);
    std::string test = value == 1 && dice.percent(40) ? "== 0" : "!= " + std::to_string(value);
    if (dice.percent(85))
      return line("while (" + read + " " + test + ") {}");
    std::string name = newRegister();
    line("int " + name + ";");
    line(formatv("do {{ {0} = {1}; {2}} while ({0} {3});", name, read,
                 dice.percent(40) ? fence() + " " : "", test));
    if (dice.percent(40))
      report(name);
  }

  void writeBranch(std::string read, int value) {
    if (dice.percent(50)) {
      read = keep(read);
      if (dice.percent(40))
        report(read);
    }
    open(formatv("if ({0} == {1})", read, value));
  }

  std::string load(const Word &word) {
    if (dice.percent(25))
      return "*(volatile int *)" + word.address;
    if (dice.percent(10))
      return member(word, "load(", "acquire");
    if (dice.percent(10))
      return call("atomicCAS", word, "9, 9");
    return call(dice.percent(80) ? "atomicAdd" : "atomicOr", word, "0");
  }

  std::string call(const char *function, const Word &word, const std::string &operands) {
    const char *suffix = isOneBlock() && dice.percent(15) ? "_block" : "";
    return formatv("{0}{1}({2}, {3})", function, suffix, word.address, operands);
  }

  std::string member(const Word &word, const std::string &start, const char *order) {
    return formatv("scoped::atomic_ref({0}, scoped::device).{1}scoped::{2})", word.object, start,
                   dice.pick(std::array{"relaxed", order, order, "seq_cst"}));
  }

  std::string fence() {
    if (dice.percent(isOneBlock() ? 35 : 3))
      return "__threadfence_block();";
    if (dice.percent(5))
      return "scoped::atomic_thread_fence(scoped::acq_rel, scoped::device);";
    return dice.percent(2) ? "__threadfence_system();" : "__threadfence();";
  }

  std::string newRegister() { return "r" + std::to_string(registers++); }

  std::string keep(const std::string &value) {
    std::string name = newRegister();
    line("int " + name + " = " + value + ";");
    return name;
  }

  void report(const std::string &value) {
    const char *own = isSymmetric() ? "(blockIdx.x * blockDim.x + threadIdx.x) * 16 + " : "";
    line(formatv("out@[{0}{1}] = {2};", own, results++, value));
  }

  void reportOrDiscard(const std::string &value) {
    if (dice.percent(15))
      report(keep(value));
    else
      line(value + ";");
  }

  Dice dice;
  Sketch sketch;
  Kernel kernel;
  std::map<char, Word> words;
  unsigned depth = 0;
  unsigned registers = 0;
  unsigned results = 0;
  bool mayBranch = false;
};

/// Whether the line declares a register that another line names.
bool isNeeded(llvm::StringRef line, const Kernel &kernel) {
  line = line.ltrim();
  if (!line.consume_front("int "))
    return false;
  llvm::StringRef name = line.take_while(llvm::isAlnum);
  return llvm::count_if(kernel.lines, [&](llvm::StringRef one) { return one.contains(name); }) > 1;
}

} // namespace

std::string Kernel::source(size_t number) const {
  std::string text = llvm::join(lines, "\n") + "\n";
  return llvm::join(llvm::split(text, '@'), "_" + std::to_string(number));
}

Kernel randomKernel(unsigned seed) { return Writer(seed).write(); }

std::vector<Kernel> smallerKernels(const Kernel &kernel) {
  std::vector<Kernel> smaller;
  for (auto line = kernel.lines.begin(); line != kernel.lines.end(); ++line) {
    bool isStatement = line->starts_with(' ') && (line->ends_with(';') || line->ends_with("{}"));
    bool isEmptyBranch = line->ends_with('{') && line[1].ends_with(" }");
    if (isEmptyBranch || (isStatement && !isNeeded(*line, kernel))) {
      std::vector<std::string> &lines = smaller.emplace_back(kernel).lines;
      auto first = lines.begin() + (line - kernel.lines.begin());
      lines.erase(first, first + (isEmptyBranch ? 2 : 1));
    }
  }
  return smaller;
}

} // namespace fencelint::test
