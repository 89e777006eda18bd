#include "checks/edit/CudaFunctions.h"

#include "checks/cuda/Operations.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::edit {

using namespace clang;

bool isCudaFunction(const NamedDecl *declaration) {
  const FunctionDecl *function = declaration->getUnderlyingDecl()->getAsFunction();
  if (!function || !function->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return false;
  if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern(false))
    function = pattern;
  const SourceManager &sources = function->getASTContext().getSourceManager();
  const FunctionDecl *owner =
      function->getDefinition() ? function->getDefinition() : function->getFirstDecl();
  return cuda::declaresLegacyOperations(
      sources.getFilename(sources.getExpansionLoc(owner->getLocation())));
}

} // namespace fencelint::edit
