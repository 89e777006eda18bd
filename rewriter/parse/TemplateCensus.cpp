#include "rewriter/parse/TemplateCensus.h"

#include "checks/source/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint {
namespace {

using namespace clang;

bool isWrittenForDevice(const FunctionDecl &function) {
  return function.hasAttr<CUDAGlobalAttr>() ||
         (function.hasAttr<CUDADeviceAttr>() && !function.getAttr<CUDADeviceAttr>()->isImplicit());
}

/// The outermost dependent functions that are device code, or that have a device lambda.
class PatternFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit PatternFinder(source::UserFiles &files) : files(files) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *declaration) override {
    if (!source::mayHoldUsersCode(declaration, files))
      return true;
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    if (current || !function || !function->isDependentContext() ||
        !function->doesThisDeclarationHaveABody() || function->isDefaulted())
      return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
    llvm::SaveAndRestore entered(current, function);
    if (!isWrittenForDevice(*function))
      return TraverseStmt(function->getBody());
    patterns.insert(function);
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *lambda) override {
    if (current && isWrittenForDevice(*lambda->getCallOperator()))
      patterns.insert(current);
    return true;
  }

  llvm::SetVector<const FunctionDecl *> patterns;

private:
  source::UserFiles &files;
  const FunctionDecl *current = nullptr;
};

} // namespace

bool TemplateCensus::HandleTopLevelDecl(DeclGroupRef group) {
  for (const Decl *declaration : group)
    if (const auto *function = dyn_cast<FunctionDecl>(declaration))
      if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
          pattern && pattern->hasBody() && function->doesThisDeclarationHaveABody())
        instantiatedBodies.insert(pattern->getBody()->getBeginLoc());
  return true;
}

DeviceTemplates TemplateCensus::take(ASTContext &ast, source::UserFiles &files) const {
  PatternFinder finder(files);
  finder.TraverseDecl(ast.getTranslationUnitDecl());
  const SourceManager &sources = ast.getSourceManager();
  DeviceTemplates templates;
  for (const FunctionDecl *pattern : finder.patterns) {
    auto [file, offset] = sources.getDecomposedExpansionLoc(pattern->getLocation());
    DeviceTemplate found{pattern->getQualifiedNameAsString(),
                         instantiatedBodies.contains(pattern->getBody()->getBeginLoc())};
    // One macro may define several, and any that is unused makes the place worth naming.
    auto [entry, isNew] = templates.try_emplace({files.path(file).str(), offset}, found);
    if (!found.isInstantiated)
      entry->second = std::move(found);
  }
  return templates;
}

} // namespace fencelint
