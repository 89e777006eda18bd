#include "checks/source/Declarations.h"

#include "clang/AST/Attr.h"

namespace fencelint::source {

using namespace clang;

bool isShared(const VarDecl &variable) {
  return variable.hasAttr<CUDASharedAttr>() ||
         llvm::any_of(variable.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr *note) {
           return note->getAnnotation() == sharedAnnotation;
         });
}

bool isInNamespace(const Decl &declaration, StringRef name) {
  const NamespaceDecl *outermost = nullptr;
  for (const DeclContext *context = declaration.getDeclContext(); context;
       context = context->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(context))
      outermost = space;
  return outermost && outermost->getName() == name;
}

} // namespace fencelint::source
