// The symbolic interpreter that lowers a function's syntax tree to terms and events.

#pragma once

#include "checks/lower/ThreadState.h"
#include "checks/source/UserFiles.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

#include <deque>
#include <set>

namespace fencelint::lower {

/// Runs one thread through a function symbolically, with calls inlined, and records its events.
/// An expression evaluates to its address if it is a glvalue, and else to its value.
class Interpreter {
public:
  Interpreter(clang::ASTContext &ast, source::UserFiles &files, EventGraph &graph)
      : ast(ast), files(files), graph(graph), terms(graph.terms) {}

  void addEntry(const clang::FunctionDecl &function, Entry::Kind kind);
  bool hasInlined(const clang::FunctionDecl &function) const { return inlined.contains(&function); }

private:
  /// A call with its object and arguments evaluated.
  struct Invocation {
    const clang::Expr *syntax;
    const clang::FunctionDecl *callee;
    TermId object = 0;
    const clang::CXXRecordDecl *objectClass = nullptr;
    llvm::SmallVector<TermId, 4> arguments;
    llvm::SmallVector<const clang::Expr *, 4> argumentSyntax;

    llvm::StringRef name() const { return callee->getIdentifier() ? callee->getName() : ""; }
    TermId argument(size_t index) const { return index < arguments.size() ? arguments[index] : 0; }
  };

  /// Somewhere that a `break`, `continue` or `goto` leads, and the paths that have gone there.
  struct Target {
    ThreadState arrived;
    size_t cleanups;
    size_t loopsOutside;
  };

  struct Switch {
    ThreadState before;
    TermId value;
    TermId noCase;
  };

  struct Frame {
    const clang::FunctionDecl *function;
    TermId self = 0;
    Target exit;
    std::vector<std::pair<TermId, const clang::CXXRecordDecl *>> cleanups;
    std::vector<int64_t> objects;
    std::vector<int> loops;
    std::vector<Target *> breaks;
    std::vector<Target *> continues;
    std::vector<Switch> switches;
    std::map<const clang::LabelDecl *, Target> labels;
    unsigned farJumps = 0; ///< All but breaks.
  };

  // Interpreter.cpp: events, memory and variables.
  EventId emit(Event event, const clang::Stmt *syntax);
  TermId emitAccess(Event event, const clang::Stmt *syntax);
  void assume(TermId condition);
  /// Continues on the path where `condition` holds, and returns the other.
  ThreadState branch(TermId condition);
  int64_t number(const void *identity);
  TermId newObject(const void *identity);
  TermId addressOf(const clang::VarDecl &variable);
  TermId symbolFor(const clang::ValueDecl &declaration, Op op, Symbol::Kind kind);
  TermId memberOf(TermId address, const clang::FieldDecl &field);
  std::optional<Cell> cellAt(TermId address);
  TermId load(TermId address, clang::QualType type, const clang::Stmt *syntax);
  void store(TermId address, TermId value, clang::QualType type = {},
             const clang::Stmt *syntax = nullptr);
  bool spend(size_t steps);

  // Statements.cpp
  void run(const clang::Stmt *statement, bool inBraces = false);
  void runLive(const clang::Stmt &statement);
  void runBlock(llvm::ArrayRef<const clang::Stmt *> statements);
  void runLabelled(const clang::Stmt &statement);
  void runIf(const clang::IfStmt &statement);
  void runSwitch(const clang::SwitchStmt &statement);
  void runReturn(const clang::ReturnStmt &statement);
  void declare(const clang::Decl &declaration);
  Target newTarget() const;
  void jump(Target &target);
  void runCleanups(size_t keep);

  // Loops.cpp
  bool runIfLoop(const clang::Stmt &statement);
  void runLoop(const void *identity, llvm::function_ref<void()> iteration);
  void runIteration(const clang::Stmt *body);
  void leaveLoopUnless(TermId condition);
  size_t runBackwardGoto(llvm::ArrayRef<const clang::Stmt *> statements);

  // Expressions.cpp
  TermId evaluate(const clang::Expr *expression);
  TermId evaluateLive(const clang::Expr &expression);
  TermId evaluateRest(const clang::Expr &expression);
  TermId test(const clang::Expr *condition);
  TermId evaluateCast(const clang::CastExpr &cast);
  TermId evaluateUnary(const clang::UnaryOperator &unary);
  TermId evaluateBinary(const clang::BinaryOperator &binary);
  TermId evaluateComparison(const clang::BinaryOperator &comparison, TermId left, TermId right);
  TermId evaluateChoice(TermId condition, const clang::Expr *ifTrue, const clang::Expr *ifFalse);
  TermId evaluateName(const clang::DeclRefExpr &name);
  TermId evaluateMember(const clang::MemberExpr &member);
  TermId evaluateList(const clang::InitListExpr &list);
  TermId evaluateLambda(const clang::LambdaExpr &lambda);
  TermId arithmetic(const clang::BinaryOperator &binary, TermId left, TermId right);
  TermId combine(const void *function, llvm::ArrayRef<TermId> arguments);

  // Calls.cpp
  TermId evaluateCall(const clang::CallExpr &call);
  TermId construct(const clang::CXXConstructExpr &construction);
  void destroy(TermId address, const clang::CXXRecordDecl &record);
  TermId invoke(const Invocation &call);
  TermId callUnseen(const Invocation &call);
  TermId runFunction(const clang::FunctionDecl &function, TermId self,
                     llvm::ArrayRef<TermId> arguments);

  // Atomics.cpp: every spelling of an atomic or a fence.
  std::optional<TermId> callLegacy(const Invocation &call);
  std::optional<TermId> callAtomicLibrary(const Invocation &call);
  std::optional<TermId> callAtomicBuiltin(const Invocation &call);
  TermId callAtomicMember(const Invocation &call, Event event);
  TermId callAtomicFunction(const Invocation &call, Event event);
  TermId atomicUpdate(Event event, const Invocation &call, size_t operand);
  TermId atomicOperation(llvm::StringRef name, Event event, const Invocation &call, size_t operand);
  void runAssembly(const clang::GCCAsmStmt &assembly);

  // Intrinsics.cpp: the rest of CUDA.
  std::optional<TermId> callIntrinsic(const Invocation &call);
  std::optional<TermId> callCollective(const Invocation &call);
  std::optional<TermId> callCooperativeGroups(const Invocation &call);
  std::optional<TermId> callRuntime(const Invocation &call);
  void launch(const clang::FunctionDecl *kernel, std::vector<TermId> arguments, TermId grid,
              TermId block, const clang::Expr &syntax);

  Frame &frame() { return frames.back(); }

  clang::ASTContext &ast;
  source::UserFiles &files;
  EventGraph &graph;
  Terms &terms;

  ThreadState state;
  std::deque<Frame> frames;
  bool onHost = false;
  size_t stepsLeft = 0;
  unsigned nesting = 0;
  int currentLoop = -1;
  int currentStatement = -1;
  int currentCall = -1;
  std::optional<EventId> lastSwap;
  const clang::CXXRecordDecl *dim3 = nullptr;

  llvm::DenseMap<const void *, int64_t> numbers;
  llvm::DenseMap<int64_t, const clang::FunctionDecl *> functions;
  llvm::DenseMap<const clang::ValueDecl *, TermId> symbols;
  llvm::DenseMap<const clang::CXXRecordDecl *, TermId> capturedSelf;
  std::map<const void *, std::set<Cell>> changedInLoop;
  llvm::DenseSet<const clang::FunctionDecl *> inlined;
};

} // namespace fencelint::lower
