#include "test/random/Reader.h"

#include "checks/ptx/Checker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::test {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::Order;
using ptx::Scope;
using ptx::Update;
using Kind = Instruction::Kind;

template <class T> using Names = std::initializer_list<std::pair<const char *, T>>;

const Names<Order> orders = {{"scoped::relaxed", Order::Relaxed},
                             {"scoped::acquire", Order::Acquire},
                             {"scoped::release", Order::Release},
                             {"scoped::acq_rel", Order::AcqRel},
                             {"scoped::seq_cst", Order::SeqCst}};
const Names<Scope> scopes = {{"scoped::block", Scope::Block},
                             {"scoped::device", Scope::Device},
                             {"scoped::system", Scope::System}};
const Names<Scope> suffixes = {
    {"_block(", Scope::Block}, {"_system(", Scope::System}, {"(", Scope::Device}};
// The kernels only ever `or` with zero, which is the same as adding it.
const Names<Update> functions = {{"Add", Update::Add},
                                 {"Or", Update::Add},
                                 {"Exch", Update::Exchange},
                                 {"CAS", Update::CompareAndSwap}};
const Names<Update> members = {
    {"fetch_add(", Update::Add}, {"fetch_or(", Update::Add}, {"exchange(", Update::Exchange}};

/// The kernel's body with no spaces, and without the lines that clear its shared memory.
std::string squeezedBody(llvm::StringRef source) {
  std::string body;
  for (llvm::StringRef line : llvm::split(source.substr(source.find('{')), '\n'))
    if (!line.ends_with("// set-up"))
      llvm::copy_if(line, std::back_inserter(body), [](char c) { return c != ' '; });
  return body;
}

/// Adds what one thread runs to a reading.
class ThreadReader {
public:
  ThreadReader(llvm::StringRef body, ThreadIndex self, Reading &reading,
               std::map<std::string, unsigned> &locations)
      : text(body), self(self), reading(reading), locations(locations) {}

  llvm::Error read() {
    statement();
    if (unread)
      return llvm::createStringError("cannot read '" + *unread + "'");
    reading.program.threads.push_back(thread);
    return llvm::Error::success();
  }

private:
  void fail() {
    if (!unread)
      unread = text.take_front(60);
    text = "";
  }
  bool take(llvm::StringRef start) { return text.consume_front(start); }
  void expect(llvm::StringRef start) {
    if (!take(start))
      fail();
  }
  template <class T> T oneOf(Names<T> names) {
    for (auto [name, value] : names)
      if (take(name))
        return value;
    fail();
    return {};
  }
  int64_t number() {
    int64_t value = 0;
    if (text.consumeInteger(10, value))
      fail();
    return value;
  }
  std::string name() {
    llvm::StringRef found = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    if (found.empty())
      fail();
    take(found);
    if (!take("["))
      return found.str();
    auto [index, rest] = text.split(']');
    text = rest;
    return (found + "[" + index + "]").str();
  }

  unsigned newRegister(int64_t first = 0) {
    thread.registers.push_back(first);
    return thread.registers.size() - 1;
  }
  size_t emit(const Instruction &instruction) {
    thread.code.push_back(instruction);
    return thread.code.size() - 1;
  }
  void land(size_t jump) { thread.code[jump].target = thread.code.size(); }

  unsigned location() {
    text = text.ltrim("*&");
    std::string word = name();
    bool isShared = word.starts_with('s');
    if (isShared)
      word += " of block " + std::to_string(self.block);
    unsigned index = locations.try_emplace(word, locations.size()).first->second;
    if (!isShared)
      reading.globalWords[word] = index;
    return index;
  }

  Operand access(Instruction access) {
    if (access.order == Order::SeqCst) {
      emit({.kind = Kind::Fence, .order = Order::SeqCst, .scope = access.scope});
      access.order = access.kind == Kind::Store ? Order::Relaxed : Order::Acquire;
    }
    if (access.kind != Kind::Store)
      access.result = newRegister();
    emit(access);
    return {access.result};
  }

  void operands(Instruction &access) {
    access.a = expression();
    if (access.update == Update::CompareAndSwap) {
      expect(",");
      access.b = expression();
    }
  }

  Operand legacyCall() {
    Instruction call{.kind = Kind::Atom, .order = Order::Relaxed};
    call.update = oneOf(functions);
    call.scope = oneOf(suffixes);
    call.location = location();
    expect(",");
    operands(call);
    expect(")");
    return access(call);
  }

  Operand scopedCall() {
    Instruction call{.kind = Kind::Load, .location = location()};
    expect(",");
    call.scope = oneOf(scopes);
    expect(").");
    if (!take("load(")) {
      call.kind = take("store(") ? Kind::Store : Kind::Atom;
      if (call.kind == Kind::Atom)
        call.update = oneOf(members);
      operands(call);
      expect(",");
    }
    call.order = oneOf(orders);
    expect(")");
    return access(call);
  }

  Operand scopedCompareAndSwap() {
    Instruction call{.kind = Kind::Atom, .update = Update::CompareAndSwap, .location = location()};
    expect(",");
    operands(call);
    expect(",");
    call.order = oneOf(orders);
    expect(",");
    call.scope = oneOf(scopes);
    expect(")");
    return access(call);
  }

  Operand loadOrStore() {
    Instruction plain{.kind = Kind::Load};
    if (take("*(volatileint*)")) {
      plain.order = Order::Relaxed;
      plain.scope = Scope::System;
    }
    plain.location = location();
    if (!text.starts_with("==") && take("=")) {
      plain.kind = Kind::Store;
      plain.a = expression();
    }
    return access(plain);
  }

  Operand variable() {
    Operand &value = variables[name()];
    if (!text.starts_with("==") && take("="))
      value = expression();
    if (!take("+"))
      return value;
    Instruction sum{.kind = Kind::Add, .result = newRegister(), .a = value, .b = expression()};
    emit(sum);
    return {sum.result};
  }

  Operand expression() {
    if (take("atomic"))
      return legacyCall();
    if (take("scoped::atomic_ref("))
      return scopedCall();
    if (take("scoped::atomic_cas("))
      return scopedCompareAndSwap();
    if (text.starts_with('r'))
      return variable();
    if (!text.empty() && llvm::isDigit(text.front()))
      return {.constant = number()};
    return loadOrStore();
  }

  /// Reads a condition and its closing bracket.
  size_t jumpUnless() {
    Instruction jump{.a = expression()};
    jump.kind = oneOf<Kind>({{"==", Kind::JumpIfNotEqual}, {"!=", Kind::JumpIfEqual}});
    jump.b = expression();
    expect(")");
    return emit(jump);
  }

  /// Reads the condition of a loop that begins at `start`.
  void repeatFrom(size_t start) {
    size_t ended = jumpUnless();
    emit({.kind = Kind::JumpIfEqual, .target = static_cast<unsigned>(start)});
    land(ended);
  }

  void skipBraces() {
    int depth = 0;
    do {
      depth += text.starts_with('{') - text.starts_with('}');
      text = text.substr(1);
    } while (depth > 0 && !text.empty());
  }

  void role() {
    bool isMine = true;
    do {
      unsigned mine =
          oneOf<unsigned>({{"blockIdx.x==", self.block}, {"threadIdx.x==", self.thread}});
      isMine &= number() == mine;
    } while (take("&&"));
    expect(")");
    if (isMine)
      statement();
    else
      skipBraces();
  }

  void branch() {
    if (text.starts_with("blockIdx") || text.starts_with("threadIdx"))
      return role();
    size_t jump = jumpUnless();
    statement();
    land(jump);
  }

  /// Nobody else touches a result, so a register stands for it.
  void result() {
    std::string element = name();
    expect("=");
    Instruction copy{.kind = Kind::Add, .result = newRegister(-1), .a = expression()};
    emit(copy);
    element += llvm::formatv("({0},{1})", self.block, self.thread);
    reading.results[element] = {reading.program.threads.size(), copy.result};
  }

  void simpleStatement() {
    if (take("__syncthreads()")) {
      emit({.kind = Kind::BarrierSync});
    } else if (take("__threadfence")) {
      emit({.kind = Kind::Fence, .order = Order::SeqCst, .scope = oneOf(suffixes)});
      expect(")");
    } else if (take("scoped::atomic_thread_fence(")) {
      Order order = oneOf(orders);
      expect(",");
      emit({.kind = Kind::Fence, .order = order, .scope = oneOf(scopes)});
      expect(")");
    } else if (text.starts_with("out_")) {
      result();
    } else if (!text.starts_with(';')) {
      take("int");
      expression();
    }
    expect(";");
  }

  void statement() {
    size_t start = thread.code.size();
    if (take("{")) {
      while (!unread && !take("}"))
        statement();
    } else if (take("if(")) {
      branch();
    } else if (take("while(")) {
      repeatFrom(start);
      expect("{}");
    } else if (take("do")) {
      statement();
      expect("while(");
      repeatFrom(start);
      expect(";");
    } else {
      simpleStatement();
    }
  }

  llvm::StringRef text;
  ThreadIndex self;
  Reading &reading;
  std::map<std::string, unsigned> &locations;
  ptx::Thread thread{.block = self.block, .cluster = self.block};
  std::map<std::string, Operand> variables;
  std::optional<llvm::StringRef> unread;
};

} // namespace

llvm::Expected<Reading> readKernel(llvm::StringRef source, llvm::ArrayRef<ThreadIndex> threads) {
  Reading reading;
  std::map<std::string, unsigned> locations;
  std::string body = squeezedBody(source);
  for (ThreadIndex thread : threads)
    if (llvm::Error error = ThreadReader(body, thread, reading, locations).read())
      return error;
  reading.program.memory.resize(locations.size());
  return reading;
}

llvm::Expected<std::set<std::string>> visibleOutcomes(const Reading &reading) {
  llvm::Expected<std::set<ptx::Outcome>> outcomes =
      ptx::allowedOutcomes(reading.program, {.retries = 0});
  if (!outcomes)
    return outcomes.takeError();
  std::set<std::string> visible;
  for (const ptx::Outcome &outcome : *outcomes) {
    std::string text;
    for (const auto &[name, where] : reading.results)
      text += name + "=" + std::to_string(outcome.registers[where.thread][where.index]) + " ";
    for (const auto &[name, location] : reading.globalWords)
      text += name + "=" + std::to_string(outcome.memory[location]) + " ";
    visible.insert(text);
  }
  return visible;
}

} // namespace fencelint::test
