#include "checks/lower/GraphBuilder.h"

#include "checks/lower/Interpreter.h"
#include "checks/source/Declarations.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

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
    if (isa<CUDAKernelCallExpr>(call) ||
        (callee && callee->getIdentifier() && callee->getName().starts_with("cudaLaunch")))
      launchers.insert(current);
    else if (callee && callee->getDefinition() && callee->getDefinition() != current)
      callers[callee->getDefinition()].push_back(current);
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

private:
  source::UserFiles &files;
  const FunctionDecl *current = nullptr;
};

} // namespace

EventGraph buildEventGraph(ASTContext &ast, source::UserFiles &files) {
  FunctionCollector found(files);
  found.TraverseDecl(ast.getTranslationUnitDecl());
  EventGraph graph;
  Interpreter interpreter(ast, files, graph);

  for (const FunctionDecl *function : found.definitions)
    if (function->hasAttr<CUDAGlobalAttr>())
      interpreter.addEntry(*function, Entry::Kind::Kernel);
  // A function with a caller is judged there, where the caller's fences are in sight. A third
  // party's that nothing calls is neither run nor reported on, and NVSHMEM has thousands.
  llvm::SetVector<const FunctionDecl *> wanted = found.reachingTheProject();
  for (const FunctionDecl *function : found.definitions)
    if (function->hasAttr<CUDADeviceAttr>() && !interpreter.hasInlined(*function) &&
        !found.callers.contains(function) && wanted.contains(function))
      interpreter.addEntry(*function, Entry::Kind::DeviceFunction);

  if (llvm::none_of(graph.events, std::mem_fn(&Event::isStrong)))
    return graph;
  for (size_t next = 0; next < found.launchers.size(); ++next) {
    const FunctionDecl *launcher = found.launchers[next];
    if (auto callers = found.callers.find(launcher); callers != found.callers.end())
      found.launchers.insert_range(callers->second);
    else if (!launcher->hasAttr<CUDAGlobalAttr>() && !launcher->hasAttr<CUDADeviceAttr>())
      interpreter.addEntry(*launcher, Entry::Kind::Host);
  }
  return graph;
}

} // namespace fencelint::lower
