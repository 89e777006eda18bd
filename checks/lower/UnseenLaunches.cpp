#include "checks/lower/UnseenLaunches.h"

#include "checks/source/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {
namespace {

using namespace clang;

StringRef nameOfCallee(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return callee && callee->getIdentifier() ? callee->getName() : "";
}

bool launches(const CallExpr &call) {
  StringRef name = nameOfCallee(call);
  return isa<CUDAKernelCallExpr>(call) || name.starts_with("cudaLaunch") ||
         name.starts_with("cuLaunch") || (name.starts_with("cu") && name.contains("Graph"));
}

bool asksAboutKernel(const CallExpr &call) {
  StringRef name = nameOfCallee(call);
  return name.starts_with("cudaFunc") || name.starts_with("cudaOccupancy");
}

class Mentions : public ConstDynamicRecursiveASTVisitor {
public:
  Mentions(source::UserFiles &files, const EventGraph &graph) : files(files) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
    for (const Launch &launch : graph.launches)
      followed.insert(graph.events[launch.event].syntax);
  }

  bool TraverseDecl(const Decl *declaration) override {
    const auto *function = dyn_cast_if_present<FunctionDecl>(declaration);
    return !source::mayHoldUsersCode(declaration, files) ||
           (function && function->isDependentContext()) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  /// The instantiation shows what becomes of it.
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc & /*argument*/) override {
    return true;
  }

  bool TraverseStmt(const Stmt *statement) override {
    const auto *call = dyn_cast_if_present<CallExpr>(statement);
    if (call && asksAboutKernel(*call))
      return true;
    bool isFollowed = call && followed.contains(call);
    missesLaunch |= call && !isFollowed && launches(*call);
    llvm::SaveAndRestore inside(launch, isFollowed ? call : launch);
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(statement);
  }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    if (name->getDecl()->hasAttr<CUDAGlobalAttr>())
      named.insert({name->getDecl()->getCanonicalDecl(), launch});
    return true;
  }

  /// Each kernel, with each launch that names it, and with null if anything else does.
  llvm::DenseSet<std::pair<const Decl *, const Stmt *>> named;
  bool missesLaunch = false;

private:
  source::UserFiles &files;
  llvm::DenseSet<const Stmt *> followed;
  const Stmt *launch = nullptr;
};

} // namespace

void markUnseenLaunches(ASTContext &ast, source::UserFiles &files, EventGraph &graph) {
  if (graph.entries.empty())
    return;
  Mentions mentions(files, graph);
  mentions.TraverseDecl(ast.getTranslationUnitDecl());
  // A launch through a pointer that was followed accounts for the place that took the pointer.
  llvm::DenseMap<const Decl *, bool> isAccountedFor;
  for (const Launch &launch : graph.launches) {
    const Decl *kernel = launch.kernel->getCanonicalDecl();
    isAccountedFor[kernel] |=
        !mentions.named.contains({kernel, nullptr}) ||
        (!mentions.missesLaunch &&
         !mentions.named.contains({kernel, graph.events[launch.event].syntax}));
  }
  for (Entry &entry : graph.entries) {
    const Decl *kernel = entry.function->getCanonicalDecl();
    entry.hasUnseenLaunch =
        !isAccountedFor.lookup_or(kernel, !mentions.named.contains({kernel, nullptr}));
  }
}

} // namespace fencelint::lower
