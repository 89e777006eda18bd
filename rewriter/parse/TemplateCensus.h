// Finds the project's templates with device code, and which of them a unit instantiates.

#pragma once

#include "checks/source/UserFiles.h"
#include "rewriter/parse/Pass.h"

#include "clang/AST/ASTConsumer.h"
#include "llvm/ADT/DenseSet.h"

namespace fencelint {

class TemplateCensus : public clang::ASTConsumer {
public:
  /// Clang hands each function body that it instantiates to this, wherever its template is.
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;

  /// Call after the parse.
  DeviceTemplates take(clang::ASTContext &ast, source::UserFiles &files) const;

private:
  llvm::DenseSet<clang::SourceLocation> instantiatedBodies;
};

} // namespace fencelint
