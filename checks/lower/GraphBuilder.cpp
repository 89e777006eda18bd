#include "checks/lower/GraphBuilder.h"

#include "checks/ir/Dependence.h"
#include "checks/ir/Invariants.h"
#include "checks/lower/Interpreter.h"
#include "checks/lower/UnseenLaunches.h"
#include "checks/source/Declarations.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// The user's function definitions, with whom each calls and whether it launches a kernel.
class FunctionCollector : public ConstDynamicRecursiveASTVisitor {
public:
  explicit FunctionCollector(source::UserFiles &files) : files(files) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *declaration) override {
    if (!source::mayHoldUsersCode(declaration, files))
      return true;
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    if (!function)
      return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
    if (!function->doesThisDeclarationHaveABody() || function->isDependentContext() ||
        function->isInvalidDecl())
      return true;
    definitions.push_back(function);
    current = function;
    return TraverseStmt(function->getBody());
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!current)
      return true;
    if (callee && callee->getIdentifier() && callee->isExternC())
      noteSharing(*call, cuda::effectOfCall(callee->getName()));
    if (isa<CUDAKernelCallExpr>(call) ||
        (callee && callee->getIdentifier() && callee->getName().starts_with("cudaLaunch")))
      launchers.insert(current);
    else if (callee && callee->getDefinition() && callee->getDefinition() != current)
      callers[callee->getDefinition()].push_back(current);
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    const auto *function = dyn_cast<FunctionDecl>(name->getDecl());
    namesForeignKernel |= function && function->hasAttr<CUDAGlobalAttr>() && !function->isDefined();
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *lambda) override {
    const CXXMethodDecl *body = lambda->getCallOperator();
    if (body->hasAttr<CUDADeviceAttr>() && !body->getAttr<CUDADeviceAttr>()->isImplicit() &&
        !body->isDependentContext())
      definitions.push_back(body);
    return true;
  }

  /// The project's own functions, and those of third parties that lead to one.
  llvm::SetVector<const FunctionDecl *> reachingTheProject() const {
    llvm::SetVector<const FunctionDecl *> found;
    for (const FunctionDecl *function : definitions)
      if (!files.isThirdParty(function->getLocation()))
        found.insert(function);
    for (size_t next = 0; next < found.size(); ++next)
      if (auto above = callers.find(found[next]); above != callers.end())
        found.insert_range(above->second);
    return found;
  }

  std::vector<const FunctionDecl *> definitions;
  llvm::SetVector<const FunctionDecl *> launchers;
  llvm::DenseMap<const FunctionDecl *, std::vector<const FunctionDecl *>> callers;
  bool sharesMemory = false;
  bool namesForeignKernel = false;
  llvm::DenseSet<const Decl *> importedInto;

private:
  /// Memory is mostly shared in one function and used in another.
  void noteSharing(const CallExpr &call, const cuda::CallEffect *effect) {
    using enum cuda::CallEffect::Kind;
    sharesMemory |= effect && (effect->kind == ImportMemory || effect->kind == ShareMemory);
    if (!effect || effect->kind != ImportMemory || call.getNumArgs() == 0)
      return;
    const auto *address = dyn_cast<UnaryOperator>(call.getArg(0)->IgnoreParenCasts());
    const Expr *holder = address ? address->getSubExpr()->IgnoreParens() : nullptr;
    if (isa_and_present<MemberExpr, DeclRefExpr>(holder))
      importedInto.insert(holder->getReferencedDeclOfCallee()->getCanonicalDecl());
  }

  source::UserFiles &files;
  const FunctionDecl *current = nullptr;
};

/// Whether a loop may go on until another thread writes: only a read could change its test.
bool mayPoll(const EventGraph &graph, int index) {
  const Loop &loop = graph.loops[index];
  bool polls = false;
  auto exits = llvm::map_to_vector(loop.exits, [&](TermId exit) { return graph.terms[exit].b; });
  walk(graph.terms, exits, [&](TermId part, TermStack &) {
    const Event *read = accessOf(graph, part);
    polls |= read && loop.events.contains(graph.terms[part].value) &&
             !variesIn(graph, read->address, index);
    return !polls && part >= loop.firstTerm;
  });
  return polls;
}

/// Lowers each entry point once, and keeps only those that a check may look at. Most kernels of a
/// large unit have no atomic, and keeping them all would take more memory than parsing does.
class EntrySelector {
public:
  EntrySelector(Interpreter &interpreter, const EventGraph &graph, bool keepsAll)
      : interpreter(interpreter), graph(graph), keepsAll(keepsAll) {}

  void add(const FunctionDecl &function, Entry::Kind kind) {
    auto firstLoop = static_cast<int>(graph.loops.size());
    size_t failures = graph.tooLarge.size();
    auto isWanted = [&](const Entry &entry) {
      bool polls = llvm::any_of(llvm::seq(firstLoop, static_cast<int>(graph.loops.size())),
                                [&](int loop) { return mayPoll(graph, loop); });
      ArrayRef<Event> events = ArrayRef(graph.events).drop_front(entry.events.first);
      meetsOthers |=
          polls || llvm::any_of(events, [](const Event &event) {
            return event.kind == Event::Kind::SetDevice ||
                   (event.mode == AccessMode::Atomic && event.scope == ThreadScope::Block);
          });
      return keepsAll || polls || kind == Entry::Kind::Host ||
             llvm::any_of(events, [](const Event &event) {
               return event.isStrong() || event.kind == Event::Kind::Fence;
             });
    };
    if (!interpreter.addEntry(function, kind, isWanted) && graph.tooLarge.size() == failures)
      dropped.emplace_back(&function, kind);
  }

  bool mayMeetOthers() const { return meetsOthers; }

  /// Any kernel may be the other side of a wait, may run beside one on another GPU, or may fill the
  /// table that gives blocks their words.
  void addPossiblePartners() {
    if (meetsOthers)
      for (auto [function, kind] : dropped)
        interpreter.addEntry(*function, kind, [](const Entry &) { return true; });
  }

private:
  Interpreter &interpreter;
  const EventGraph &graph;
  bool keepsAll;
  bool meetsOthers = false;
  std::vector<std::pair<const FunctionDecl *, Entry::Kind>> dropped;
};

void addLaunchers(FunctionCollector &found, EntrySelector &selector) {
  for (size_t next = 0; next < found.launchers.size(); ++next) {
    const FunctionDecl *launcher = found.launchers[next];
    if (auto callers = found.callers.find(launcher); callers != found.callers.end())
      found.launchers.insert_range(callers->second);
    else if (!launcher->hasAttr<CUDAGlobalAttr>() && !launcher->hasAttr<CUDADeviceAttr>())
      selector.add(*launcher, Entry::Kind::Host);
  }
}

} // namespace

EventGraph buildEventGraph(ASTContext &ast, source::UserFiles &files, bool keepsAll) {
  FunctionCollector found(files);
  found.TraverseDecl(ast.getTranslationUnitDecl());
  EventGraph graph;
  Interpreter interpreter(ast, files, graph);
  graph.hasPeers = found.sharesMemory;
  interpreter.importedInto = found.importedInto;
  EntrySelector selector(interpreter, graph, keepsAll);

  for (const FunctionDecl *function : found.definitions)
    if (function->hasAttr<CUDAGlobalAttr>())
      selector.add(*function, Entry::Kind::Kernel);
  // A function with a caller is judged there, where the caller's fences are in sight, unless the
  // call is virtual. A third party's that nothing calls is neither run nor reported on, and NVSHMEM
  // has thousands.
  llvm::SetVector<const FunctionDecl *> wanted = found.reachingTheProject();
  for (const FunctionDecl *function : found.definitions) {
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    if (function->hasAttr<CUDADeviceAttr>() && !interpreter.hasInlined(*function) &&
        (!found.callers.contains(function) || (method && method->isVirtual())) &&
        wanted.contains(function))
      selector.add(*function, Entry::Kind::DeviceFunction);
  }
  if (found.namesForeignKernel || selector.mayMeetOthers() ||
      llvm::any_of(graph.events, std::mem_fn(&Event::isStrong)))
    addLaunchers(found, selector);
  selector.addPossiblePartners();
  markUnseenLaunches(ast, files, graph);
  assertInvariants(graph);
  return graph;
}

} // namespace fencelint::lower
