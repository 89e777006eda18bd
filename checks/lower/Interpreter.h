// The symbolic interpreter that lowers a function's syntax tree to terms and events.

#pragma once

#include "checks/lower/Callees.h"
#include "checks/lower/ThreadState.h"
#include "checks/ptx/Assembly.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <deque>
#include <map>
#include <set>

namespace fencelint::lower {

/// Runs one thread through a function symbolically, with calls inlined, and records its events.
/// An expression evaluates to its address if it is a glvalue, and else to its value.
class Interpreter {
public:
  Interpreter(clang::ASTContext &ast, source::UserFiles &files, EventGraph &graph)
      : ast(ast), graph(graph), terms(graph.terms), callees(files) {}

  /// Lowers a function, and keeps it in the graph if `isWanted` says so.
  bool addEntry(const clang::FunctionDecl &function, Entry::Kind kind,
                llvm::function_ref<bool(const Entry &)> isWanted);
  bool hasInlined(const clang::FunctionDecl &function) const { return inlined.contains(&function); }

  /// The fields and variables in which the host stores a pointer to a peer's memory.
  llvm::DenseSet<const clang::Decl *> importedInto;

private:
  /// A call with its object and arguments evaluated.
  struct Invocation {
    const clang::Expr *syntax;
    const clang::FunctionDecl *callee;
    TermId object = 0;
    const clang::CXXRecordDecl *objectClass = nullptr;
    llvm::SmallVector<TermId, 4> arguments;
    llvm::SmallVector<const clang::Expr *, 4> argumentSyntax;

    TermId argument(size_t index) const { return index < arguments.size() ? arguments[index] : 0; }
  };

  /// Somewhere that a `break`, `continue` or `goto` leads, and the paths that have gone there.
  struct Target {
    ThreadState arrived;
    size_t cleanups = 0;
    size_t loopsOutside = 0;
  };

  struct Switch {
    ThreadState before;
    TermId value;
    TermId noCase;
    size_t loopsOutside;
    llvm::SmallPtrSet<const clang::Stmt *, 8> entered;
  };

  /// An object whose destructor has to run.
  struct Cleanup {
    TermId object;
    const clang::CXXRecordDecl
        *record;      ///< Null for a `cleanup` attribute, which only some compilers honour.
    TermId guard = 0; ///< Under which a temporary was made.
  };

  /// What the earlier runs of a loop have shown.
  struct LoopChanges {
    std::set<Cell> changing;
    std::set<Cell> wandering; ///< Pointers that start in a thread's own object, and leave it.

    size_t size() const { return changing.size() + wandering.size(); }
  };

  class AssemblyRunner;

  struct Frame {
    const clang::FunctionDecl *function;
    TermId self = 0;
    TermId closure = 0; ///< Of a lambda that was called.
    Target exit;
    std::vector<Cleanup> cleanups;
    std::vector<Cleanup> temporaries;
    std::vector<int64_t> objects;
    std::vector<int> loops;
    std::vector<Target *> breaks;
    std::vector<Target *> continues;
    std::vector<Switch> switches;
    std::map<const void *, Target> labels;
    unsigned farJumps = 0; ///< All but breaks.
  };

  // Interpreter.cpp: entry points, events and branches.
  EventId emit(Event event, const clang::Stmt *syntax);
  TermId emitAccess(Event event, const clang::Stmt *syntax);
  void assume(TermId condition);
  /// Gives a condition's value, and notes the branch if that is a constant.
  TermId decide(const clang::Stmt &branching, const clang::Expr &condition, TermId value);
  TermId decide(const clang::Stmt &branching, const clang::Expr &condition);
  /// Continues on the path where `condition` holds, and returns the other.
  ThreadState branch(TermId condition);
  void endThread(const cuda::InstructionEffect &instruction);
  bool spend(size_t steps);

  // Memory.cpp: types, objects, loads and stores.
  IntType intType(clang::QualType type) const;
  /// 0 if the type has no fixed size.
  int64_t sizeOf(clang::QualType type) const;
  int64_t number(const void *identity);
  int64_t numberOf(const clang::FieldDecl &field);
  /// Nothing for a base that the class starts with, which shares its cell.
  std::optional<int64_t> numberOf(const clang::CXXRecordDecl &derived, clang::QualType base);
  TermId newObject(const void *identity, TermId value);
  TermId addressOf(const clang::VarDecl &variable);
  TermId symbolFor(const clang::ValueDecl &declaration, Op op, Symbol::Kind kind);
  TermId memberOf(TermId address, const clang::FieldDecl &field);
  TermId baseOf(TermId address, const clang::CXXRecordDecl &derived, clang::QualType base);
  TermId derivedOf(TermId address, const clang::CXXRecordDecl &derived, clang::QualType base);
  /// What an address is computed from, by members, offsets and the rounds of a loop.
  TermId rootOf(TermId address) const;
  std::optional<Cell> cellAt(TermId address);
  /// Forgets what is in each of the thread's own objects that can be reached from some values.
  /// It may then depend on what was `stored`.
  void clobber(llvm::ArrayRef<TermId> values, TermId stored = 0);
  TermId load(TermId address, clang::QualType type, const clang::Stmt *syntax);
  void store(TermId address, TermId value, clang::QualType type = {},
             const clang::Stmt *syntax = nullptr);

  // Lifetimes.cpp: initialisation and destructors.
  /// Evaluates an initialiser, whose result becomes an object and so is no temporary.
  TermId initialiser(const clang::Expr *expression);
  /// Makes an object at an address, where its constructor then finds `this`.
  void initialise(TermId address, const clang::Expr *expression, clang::QualType type = {},
                  const clang::Stmt *syntax = nullptr);
  TermId evaluateTemporary(const clang::Expr &temporary, const clang::Expr &value);
  TermId moveOut(TermId object, const clang::Expr &syntax);
  TermId evaluateFull(const clang::ExprWithCleanups &full);
  void destroyWithScope(TermId object, clang::QualType type);
  void destroy(TermId address, const clang::CXXRecordDecl &record);
  void destroy(TermId address, clang::QualType type);
  void runCleanups(size_t keep);
  /// Destroys what `body` declares, when it ends.
  void inScope(llvm::function_ref<void()> body);
  TermId evaluateNew(const clang::CXXNewExpr &made);
  void evaluateDelete(const clang::CXXDeleteExpr &freed);
  /// Runs the user's own `operator new` or `operator delete`; 0 for a library's.
  TermId callAllocator(const clang::FunctionDecl *function, const clang::Expr &syntax,
                       llvm::ArrayRef<TermId> arguments);

  // Statements.cpp
  void run(const clang::Stmt *statement, bool inBraces = false);
  void runLive(const clang::Stmt &statement);
  void runBlock(llvm::ArrayRef<const clang::Stmt *> statements);
  void runLabelled(const clang::Stmt &statement);
  TermId matches(const clang::CaseStmt &label, TermId value);
  void runIf(const clang::IfStmt &statement);
  void runSwitch(const clang::SwitchStmt &statement);
  void runTry(const clang::CXXTryStmt &statement);
  void runReturn(const clang::ReturnStmt &statement);
  void declare(const clang::Decl &declaration);
  Target newTarget() const;
  void jump(Target &target);
  /// Notes which scopes and loops a jump to a label further on stays within.
  void expectJumpsTo(const void *label);
  void jumpTo(const void *label);
  /// Joins the paths that have jumped to a label.
  void arriveAt(const void *label);

  // Loops.cpp
  bool runIfLoop(const clang::Stmt &statement);
  void runScopedLoop(const clang::Stmt &loop, llvm::ArrayRef<const clang::Stmt *> setup,
                     llvm::function_ref<void()> iteration);
  void noteWandering(const Cell &cell, TermId variable, LoopChanges &changes);
  void runLoop(const void *identity, llvm::function_ref<void()> iteration);
  void runIteration(const clang::Stmt *body);
  void leaveLoopUnless(TermId condition);
  /// `body` starts at the label, and may jump back to it.
  void runJumpLoop(const void *label, llvm::function_ref<void()> body);
  size_t runBackwardGoto(llvm::ArrayRef<const clang::Stmt *> statements);

  // Expressions.cpp
  TermId evaluate(const clang::Expr *expression);
  TermId evaluateLive(const clang::Expr &expression);
  TermId evaluateRest(const clang::Expr &expression);
  TermId test(const clang::Expr *condition);
  TermId evaluateChoice(TermId condition, const clang::Expr *ifTrue, const clang::Expr *ifFalse);
  TermId evaluateName(const clang::DeclRefExpr &name);
  TermId evaluateMember(const clang::MemberExpr &member);
  TermId evaluateList(const clang::Expr &list);
  TermId evaluateStatements(const clang::CompoundStmt &block);
  TermId evaluateUnknown(const clang::Expr &expression);
  TermId withElements(TermId array, int64_t offset, const clang::Expr &list);
  /// 0 if the expression is not a constant integer.
  TermId constantOf(const clang::Expr &expression);
  TermId constantOf(const clang::VarDecl &variable);
  TermId constantOf(const llvm::APSInt &value, clang::QualType type);
  TermId applyFloat(FloatFunction function, const void *identity, TermId a, TermId b = 0);
  TermId combine(const void *function, llvm::ArrayRef<TermId> arguments);

  // Lambdas.cpp
  TermId evaluateLambda(const clang::LambdaExpr &lambda);
  /// Takes the running lambda's closure from `self`, which becomes the `this` that it captured.
  void enterLambda();
  /// Where the running lambda keeps a variable; 0 if it has not captured it in sight.
  TermId addressOfCaptured(const clang::ValueDecl &variable);

  // Operators.cpp: conversions and arithmetic, with C++'s widths and signs.
  TermId evaluateCast(const clang::CastExpr &cast);
  TermId castClass(const clang::CastExpr &cast, TermId address);
  TermId convert(TermId value, clang::QualType from, clang::QualType to);
  TermId truth(TermId value, clang::QualType type);
  TermId negative(TermId value, clang::QualType type);
  TermId advance(TermId pointer, clang::QualType pointee, TermId count, clang::QualType countType);
  TermId evaluateUnary(const clang::UnaryOperator &unary);
  TermId evaluateBinary(const clang::BinaryOperator &binary);
  TermId evaluateAssignment(const clang::BinaryOperator &assignment);
  TermId evaluateComparison(const clang::BinaryOperator &comparison, TermId left, TermId right);
  TermId arithmetic(clang::BinaryOperatorKind kind, TermId left, clang::QualType leftType,
                    TermId right, clang::QualType rightType);

  // Calls.cpp
  TermId evaluateCall(const clang::CallExpr &call);
  TermId construct(const clang::CXXConstructExpr &construction);
  TermId constructInherited(const clang::CXXInheritedCtorInitExpr &inherited);
  TermId invoke(const Invocation &call);
  TermId callUnseen(const Invocation &call);
  void initialiseMembers(const clang::CXXConstructorDecl &constructor, TermId self);
  TermId runFunction(const clang::FunctionDecl &function, TermId self,
                     llvm::ArrayRef<TermId> arguments);

  // Atomics.cpp
  TermId constructAtomic(const Invocation &call);
  TermId callAtomic(const Invocation &call, const edit::AtomicFunction &function);
  Event orderAndScopeOf(const Invocation &call, const edit::AtomicFunction &function);
  TermId atomicUpdate(Event event, const Invocation &call, size_t operand);
  TermId atomicOperation(llvm::StringRef name, Event event, llvm::ArrayRef<TermId> operands,
                         const clang::Expr *syntax);
  TermId evaluateAtomic(const clang::AtomicExpr &atomic);

  // Intrinsics.cpp: the rows of the table of effects.
  std::optional<TermId> callWithEffect(const Invocation &call, const Callee &callee);
  TermId callInstruction(const Invocation &call, const Callee &callee);
  /// Emits what an instruction does, and gives its result; 0 if that is not known.
  TermId perform(Event event, const clang::Stmt *syntax);
  /// The `Group` that a member is called on; 0 if it is not one within a block, or is not known.
  std::optional<TermId> callExtremum(const Invocation &call, bool isMinimum);
  TermId groupOf(const Invocation &call, const Callee &callee);
  TermId placeInGroup(const Invocation &call, const Callee &callee);
  TermId copyBytes(const Invocation &call, bool fills);
  void print(const Invocation &call);

  // Runtime.cpp
  void callRuntime(const Invocation &call, cuda::CallEffect::Kind kind);
  const clang::FunctionDecl *kernelAt(TermId pointer) const;
  std::vector<TermId> argumentsIn(TermId array, const clang::FunctionDecl *kernel,
                                  const clang::Stmt *syntax);
  void launchByConfig(const Invocation &call);
  void launch(const clang::FunctionDecl *kernel, std::vector<TermId> arguments, TermId grid,
              TermId block, TermId stream, const clang::Expr &syntax);

  // InlineAssembly.cpp
  void runAssembly(const clang::GCCAsmStmt &assembly);

  Frame &frame() { return frames.back(); }

  clang::ASTContext &ast;
  EventGraph &graph;
  Terms &terms;
  Callees callees;

  ThreadState state;
  std::deque<Frame> frames;
  bool onHost = false;
  size_t stepsLeft = 0;
  unsigned nesting = 0;
  unsigned threadEnds = 0; ///< How many paths have met an `exit` or a trap.
  int currentLoop = -1;
  int currentStatement = -1;
  int currentCall = -1;
  std::optional<EventId> lastSwap;
  const clang::CXXRecordDecl *dim3 = nullptr;

  llvm::DenseMap<const void *, int64_t> numbers;
  llvm::DenseMap<int64_t, const clang::FunctionDecl *> functions;
  llvm::DenseMap<const clang::ValueDecl *, int64_t> symbols;
  llvm::DenseMap<const void *, int64_t> fields;
  const clang::VarDecl *dynamicShared = nullptr;
  llvm::DenseMap<const clang::Expr *, std::optional<int64_t>> constants;
  /// The size of each of a thread's own objects whose address was cast to another type.
  llvm::DenseMap<TermId, int64_t> extents;
  llvm::DenseSet<const clang::Expr *> initialisers;
  llvm::DenseMap<const clang::CXXConstructExpr *, TermId> destinations;
  llvm::DenseMap<const clang::OpaqueValueExpr *, TermId> opaqueValues;
  std::map<const void *, LoopChanges> changedInLoop;

  /// A statement of inline PTX with its row of the table.
  struct Instruction : ptx::Statement {
    cuda::InstructionEffect effect;
  };
  std::map<const clang::GCCAsmStmt *, std::vector<Instruction>> assemblies;
  llvm::DenseSet<const clang::FunctionDecl *> inlined;
};

} // namespace fencelint::lower
