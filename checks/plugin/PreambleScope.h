// Lets the checks see the user's headers under clangd.

#pragma once

#include "checks/source/UserFiles.h"

#include <vector>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace fencelint::plugin {

/// clangd shows a check only the main file's declarations. While this object lives, visitors also
/// reach those of the user's headers, where the other side of a hand-off may be. The libraries'
/// stay out, because loading them from the preamble is slow.
class PreambleScope {
public:
  PreambleScope(clang::ASTContext &ast, source::UserFiles &files);
  PreambleScope(const PreambleScope &) = delete;
  ~PreambleScope();

private:
  clang::ASTContext &ast;
  std::vector<clang::Decl *> original;
};

} // namespace fencelint::plugin
