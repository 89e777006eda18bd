#pragma once

#include "checks/legacy/UserFiles.h"

#include <vector>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace fencelint {

/// clangd shows a check only the main file's declarations. While this object lives, visitors also
/// reach those of the user's headers, where the other side of a hand-off may be. The libraries'
/// stay out, because loading them from the preamble is slow.
class PreambleScope {
public:
  PreambleScope(clang::ASTContext &ast, UserFiles &files);
  PreambleScope(const PreambleScope &) = delete;
  ~PreambleScope();

private:
  clang::ASTContext &ast;
  std::vector<clang::Decl *> original;
};

} // namespace fencelint
