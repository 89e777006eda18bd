#include "checks/source/Declarations.h"

namespace fencelint::source {

using namespace clang;

bool isInNamespace(const Decl &declaration, StringRef name) {
  const NamespaceDecl *outermost = nullptr;
  for (const DeclContext *context = declaration.getDeclContext(); context;
       context = context->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(context))
      outermost = space;
  return outermost && outermost->getName() == name;
}

} // namespace fencelint::source
